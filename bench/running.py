"""What the benchmarks of the running daemon share. They start it through the system tests' helpers."""
import http.client
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/system"))
from browser import Browser  # noqa: E402
from daemon import BINARY, Daemon, free_port, until  # noqa: E402
from rig import Rig  # noqa: E402
from web import Console, entry_for  # noqa: E402

__all__ = ["BINARY", "Browser", "Client", "Console", "Rig", "cpu_seconds", "daemon_on", "entry_for", "free_port",
           "memory_mib", "rouse", "until"]


@contextmanager
def daemon_on(settings: dict[str, Any] | None = None, **options: Any) -> Iterator[Any]:
    """A daemon that is not started yet, in a folder of its own."""
    with tempfile.TemporaryDirectory() as folder:
        daemon = Daemon(Path(folder), settings, **options)
        try:
            yield daemon
        finally:
            if daemon.process:
                daemon.kill()


def rouse(*arguments: object) -> str:
    return subprocess.run([BINARY, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


class Client:
    """One connection that is kept alive."""

    def __init__(self, url: str, token: str = ""):
        self.connection = http.client.HTTPConnection(url.removeprefix("http://"))
        self.headers = {"Authorization": f"Bearer {token}"}

    def seconds(self, method: str, path: str, body: str | None = None) -> float:
        start = time.perf_counter()
        self.connection.request(method, path, body, self.headers)
        reply = self.connection.getresponse()
        text = reply.read()
        assert reply.status < 300, text
        return time.perf_counter() - start


def cpu_seconds(pid: int) -> float:
    """Of all its threads, without its children."""
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def memory_mib(pid: int, field: str) -> float:
    """A field of /proc/PID/status, such as RssAnon."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field + ":")) / 1024
