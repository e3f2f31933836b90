"""Times every command, endpoint and page at the usual size and at ten times that, and prints a Markdown table.

    /usr/bin/python3 bench/breadth.py [DESKTOPS]

The daemon is the demo, with 12 weeks of generated history; logs are generated too. The console polls that one host,
and `evaluate host` gets ten rows a desktop. Times are by the wall clock; quick items show a median.
"""
import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from running import BINARY, Browser, Client, Console, daemon_on, entry_for, rouse, until

Timings = Iterator[tuple[str, float]]


def timed(action: Callable[[], object], runs: int = 9) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def endpoints(server: Any, calls: list[str], prefix: str = "") -> Timings:
    """A read is timed just after its prepared copy has lapsed, which is its slowest case."""
    client = Client(server.url, server.token("admin"))
    times: dict[str, list[float]] = {call: [] for call in calls}
    for _ in range(5):
        time.sleep(1.1)
        for call in calls:
            method, path, *body = call.split(" ", 2)
            times[call].append(client.seconds(method, path, *body))
    for call, taken in times.items():
        yield f"{prefix}`{' '.join(call.split()[:2])}`".replace("vdi-001", "D"), statistics.median(taken)


def daemon_items(demo: Any) -> Timings:
    desktop = "/api/v1/desktops/vdi-001"
    reads = ["status", "desktops", "desktops/vdi-001", "host", "savings", "forecast", "timeline", "events", "whoami"]
    yield from endpoints(demo, [
        "GET /healthz", "GET /metrics", *(f"GET /api/v1/{read}" for read in reads), f"POST {desktop}/wake",
        f'POST {desktop}/hold {{"for": "1h"}}', f"DELETE {desktop}/hold",
        f'POST {desktop}/presence {{"presence": "unknown"}}', f'POST {desktop}/recover {{"retire": "broker"}}',
        f"POST {desktop}/token", "POST /api/v1/tokens/read", "POST /api/v1/pause", "POST /api/v1/resume"])
    for command in ["check", "status", "why vdi-001", "wake vdi-001", "hold vdi-001 --for 1h", "pause", "resume",
                    "recover vdi-001 --retire broker", "token read", "export"]:
        yield f"`rouse {command.split()[0]}`", timed(lambda: demo.cli(*command.split()))
    yield "`rouse check --host`", timed(lambda: subprocess.run([BINARY, "check", "--host", "--config", demo.config],
                                                               capture_output=True))


def page_items(demo: Any) -> Timings:
    console = Console(demo.folder / "console", [entry_for(demo, "host0")], poll="10s").start()
    browser = Browser()

    def load(server: Any) -> None:
        browser.driver.get("about:blank")
        browser.driver.get(f"{server.url}/#token={server.token('admin')}")
        until(lambda: browser.run("return document.querySelectorAll('tbody tr').length"), pause=0.01)
    try:
        yield "the host's page, until its table shows", timed(lambda: load(demo), 3)
        until(lambda: all(host["health"] == "ok" for host in console.hosts().values()), timeout=300, pause=0.5)
        yield "the console's page", timed(lambda: load(console), 3)
        reads = ["status", "hosts", "desktops?q=vdi-001", "placement", "discovery"]
        yield from endpoints(console, ["GET /metrics", *(f"GET /api/v1/{read}" for read in reads),
                                       "POST /api/v1/hosts/host0/desktops/vdi-001/wake"], "console ")
    finally:
        browser.driver.quit()
        console.kill()


def write_recording(path: Path, rows: int) -> None:
    draw = random.Random(1)
    samples = [[draw.random() for _ in range(60)] for _ in range(rows)]
    path.write_text(",".join(f"x{column}" for column in range(60)) + ",task_seconds\n" + "".join(
        ",".join(f"{value:.3f}" for value in [*sample, 0.02 + 0.08 * sample[0] ** 2]) + "\n" for sample in samples))


def long_items(demo: Any, size: int) -> Timings:
    folder = demo.folder
    log = folder / "log.csv"
    yield "`rouse release`", timed(lambda: demo.cli("release"), 1)
    yield "`rouse backup`", timed(lambda: demo.cli("backup", folder / "copy.db"), 1)
    demo.stop()
    user = demo.cli("export").splitlines()[1].split(",")[1]
    yield "`rouse train`", timed(lambda: demo.cli("train"), 1)
    yield "`rouse forget`", timed(lambda: demo.cli("forget", user), 1)
    twelve_weeks = ["--users", size, "--weeks", 12]
    yield "`rouse generate`, 12 weeks", timed(lambda: log.write_text(rouse("generate", *twelve_weeks)), 1)
    yield "`rouse import`", timed(lambda: rouse("import", log, "--state", folder / "imported"), 1)
    week = ["--from", "2026-03-23", "--to", "2026-03-30"]
    yield "`rouse replay`, a week", timed(lambda: json.loads(rouse("replay", log, *week, "--json")), 1)
    yield "`rouse replay --report`", timed(lambda: rouse("replay", log, *week, "--report", folder / "report.html"), 1)
    yield "`rouse evaluate logons`", timed(lambda: rouse("evaluate", "logons", log, *week), 1)
    write_recording(folder / "host.csv", 10 * size)
    yield "`rouse evaluate host`", timed(lambda: rouse("evaluate", "host", folder / "host.csv", "--trials", 1), 1)


def all_items(size: int) -> Timings:
    with daemon_on(demo=["--desktops", size]) as demo:
        yield "`rouse demo`, until it serves", timed(demo.start, 1)
        until(lambda: "The logon models were trained." in demo.log(), timeout=900, pause=0.5)
        time.sleep(8 + size / 100)
        yield from daemon_items(demo)
        yield from page_items(demo)
        yield from long_items(demo, size)


def in_words(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.{1 if seconds < 0.01 else 0}f} ms"


def main() -> None:
    usual = int(sys.argv[1]) if len(sys.argv) > 1 else 20
    small = dict(all_items(usual))
    print(f"| item | {usual} desktops | {10 * usual} desktops |\n|---|---:|---:|", flush=True)
    for name, seconds in all_items(10 * usual):
        print(f"| {name} | {in_words(small[name])} | {in_words(seconds)} |", flush=True)


if __name__ == "__main__":
    main()
