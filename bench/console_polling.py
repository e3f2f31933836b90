"""Times the console on endpoints that replay the demo's answers, a tenth of which hang, at its default settings.

    /usr/bin/python3 bench/console_polling.py [--hosts 1000] [--desktops 100] [--tls]

The endpoints ignore ETags, so every poll carries and parses every desktop. Needs build/rouse.
"""
import argparse
import re
import ssl
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from http_load import cpu_seconds

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/system"))
from daemon import Daemon, until  # noqa: E402
from host_doubles import HostDoubles  # noqa: E402
from web import Console, certificate, fetch  # noqa: E402


def demo_answers(folder: Path, desktops: int) -> dict[str, Any]:
    demo = Daemon(folder, demo=["--desktops", desktops]).start()
    try:
        until(lambda: demo.get("forecast")["slots"], timeout=900, pause=1)
        return {name: demo.get(name) for name in ("status", "desktops", "forecast")}
    finally:
        demo.kill()


def measure(console: Any, doubles: Any, answering: int) -> None:
    start = time.monotonic()
    console.start()
    until(lambda: doubles.bodies_sent >= 3 * answering)
    print(f"the {answering} that answer were polled {time.monotonic() - start:.1f} s after the start")
    health = until(lambda: (hosts := console.get("status")["hosts"])["waiting"] == 0 and hosts)
    print(f"all had a verdict after {time.monotonic() - start:.1f} s: {health}")
    before = cpu_seconds(console.process.pid)
    print(f"CPU until then: {before:.2f} s")
    time.sleep(20)
    print(f"CPU in a later period: {(cpu_seconds(console.process.pid) - before) / 2:.2f} s")
    print(fetch(console, "/metrics", console.token("read")).text.splitlines()[-1], console.get("status")["hosts"])
    print(*re.findall(r"VmHWM:.*", Path(f"/proc/{console.process.pid}/status").read_text()))
    for path in ("desktops?q=7", "placement?memory=8GiB", "hosts"):
        times = []
        for _ in range(5):
            start = time.perf_counter()
            fetch(console, f"/api/v1/{path}", console.token("read"))
            times.append(time.perf_counter() - start)
        print(f"{path}: {1000 * min(times):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=1000)
    parser.add_argument("--desktops", type=int, default=100)
    parser.add_argument("--tls", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = certificate(folder)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(files["certificate"], files["key"])
        doubles = HostDoubles(demo_answers(folder / "demo", arguments.desktops), tls if arguments.tls else None)
        doubles.ignores_etags = True
        hanging = [index % 10 == 0 for index in range(arguments.hosts)]
        console = Console(folder / "console", [doubles.add(hangs) for hangs in hanging], poll=None, timeout=None,
                          token_file=str(folder / "demo/state/read.token"), ca_file=files["certificate"])
        try:
            measure(console, doubles, hanging.count(False))
        finally:
            console.kill()
            doubles.close()


if __name__ == "__main__":
    main()
