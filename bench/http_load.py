"""Loads /metrics with wrk, taking turns with node_exporter, and times wakes under that load and with pages open.

    /usr/bin/python3 bench/http_load.py [--desktops 100] [--seconds 5] [--rounds 3]

Needs Debian's wrk and prometheus-node-exporter, and build/rouse.
"""
import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/system"))
from daemon import Daemon, free_port, until  # noqa: E402
from web import fetch, sleeping_desktop  # noqa: E402

CONNECTIONS = 16  # node_exporter refuses more than 40


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def thread_ms(demo: Any) -> float:
    """The CPU time of the thread that decides."""
    return int(Path(f"/proc/{demo.process.pid}/schedstat").read_text().split()[0]) / 1e6


def wrk(url: str, token: str, seconds: int) -> subprocess.Popen[str]:
    return subprocess.Popen(["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=30s",
                             "-H", f"Authorization: Bearer {token}", f"{url}/metrics"],
                            stdout=subprocess.PIPE, text=True)


def rates(url: str, token: str, pid: int, seconds: int) -> tuple[float, float]:
    """Requests a second, and a second of the server's CPU."""
    before = cpu_seconds(pid)
    report = wrk(url, token, seconds).communicate()[0]
    done = re.search(r"(\d+) requests in", report)
    if not done or "Non-2xx" in report or "Socket errors" in report:
        sys.exit(report)
    return int(done[1]) / seconds, int(done[1]) / (cpu_seconds(pid) - before)


def compare_with_node_exporter(demo: Any, seconds: int, rounds: int) -> None:
    address = f"127.0.0.1:{free_port()}"
    exporter = subprocess.Popen(["prometheus-node-exporter", f"--web.listen-address={address}"],
                                stderr=subprocess.DEVNULL)
    try:
        time.sleep(2)
        turns = [(rates(demo.url, demo.token("read"), demo.process.pid, seconds),
                  rates(f"http://{address}", "none", exporter.pid, seconds)) for _ in range(rounds)]
    finally:
        exporter.kill()
        exporter.wait()
    for column, unit in enumerate(("a second", "a CPU-second")):
        ours, theirs = (statistics.median(turn[side][column] for turn in turns) for side in (0, 1))
        print(f"requests {unit}: rouse {ours:.0f}, node_exporter {theirs:.0f}, ratio {ours / theirs:.0f}")


def time_wakes(demo: Any, title: str, names: list[str]) -> None:
    """To the 202, which follows the decision, the start's dispatch to the hypervisor and a write to the database."""
    times = []
    for name in names:
        time.sleep(0.1)
        start = time.perf_counter()
        demo.post(f"desktops/{name}/wake")
        times.append(1000 * (time.perf_counter() - start))
    print(f"{len(times)} wakes {title}: median {statistics.median(times):.1f} ms, longest {max(times):.1f} ms")


def browse(demo: Any, names: list[str], done: threading.Event) -> None:
    """Asks for what a page does, but with no ETags, and as if it were scrolled without rest."""
    token = demo.token("read")
    while not done.wait(0.5):
        for path in ("status", "desktops", "timeline", "forecast", "host", "events?limit=200",
                     *(f"desktops/{name}" for name in names)):
            fetch(demo, f"/api/v1/{path}", token)


def compare_wakes(demo: Any) -> None:
    names = [one["name"] for one in demo.get("desktops")["desktops"] if one["power"] == "asleep"][:90]
    before = thread_ms(demo)
    time_wakes(demo, "at rest", names[0::3])
    print(f"the deciding thread's CPU for each: {(thread_ms(demo) - before) / len(names[0::3]):.1f} ms")
    with wrk(demo.url, demo.token("read"), 60) as load:
        time_wakes(demo, "under wrk", names[1::3])
        load.terminate()
    done = threading.Event()
    for _ in range(3):
        threading.Thread(target=browse, args=(demo, names[:25], done), daemon=True).start()
    time_wakes(demo, "with 3 pages open", names[2::3])
    done.set()
    time.sleep(1)


def time_renderings(demo: Any) -> None:
    """The deciding thread's CPU time for each document once its prepared copy has expired: the most a wake can wait."""
    paths = ["metrics", *(f"api/v1/{path}" for path in (
        "status", "desktops", "timeline", "forecast", "host", "desktops/vdi-001", "desktops/vdi-002"))]
    costs: dict[str, list[float]] = {path: [] for path in paths}
    for _ in range(3):
        time.sleep(11)
        for path in paths:
            before = thread_ms(demo)
            assert fetch(demo, f"/{path}", demo.token("read")).status == 200
            time.sleep(0.02)  # the kernel adds the time up when the thread sleeps
            costs[path].append(thread_ms(demo) - before)
    for path in paths:
        print(f"rendering /{path}: {statistics.median(costs[path]):.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--desktops", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        demo = Daemon(Path(folder), demo=["--desktops", arguments.desktops]).start()
        try:
            until(lambda: demo.get("forecast")["slots"], timeout=900, pause=1)
            if arguments.rounds > 0:
                compare_with_node_exporter(demo, arguments.seconds, arguments.rounds)
            time_renderings(demo)
            if demo.get("status")["desktops"]["asleep"] < 3:
                sleeping_desktop(demo)
                time.sleep(5)
            compare_wakes(demo)
        finally:
            demo.kill()


if __name__ == "__main__":
    main()
