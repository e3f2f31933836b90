"""Times `rouse import` against pandas on generated logs, by CPU time and peak memory, taking turns.

    /usr/bin/python3 bench/import_speed.py build/rouse [--rows 100000 1000000] [--rounds 3]

Needs Debian's python3-pandas.
"""
import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Its time is taken inside, so pandas is not charged for starting Python or for its imports.
PANDAS = """
import sqlite3, sys, time
import pandas
start = time.process_time()
table = pandas.read_csv(sys.argv[1], parse_dates=["logon", "logoff"])
assert table.logon.dtype.kind == table.logoff.dtype.kind == "M"
with sqlite3.connect(sys.argv[2]) as database:
    table.to_sql("sessions", database, index=False)
print(time.process_time() - start)
"""
FIRST_MONDAY = 1704067200  # 2024-01-01


def write_log(path: Path, rows: int) -> None:
    """A year of working days with two sessions each, in order of day, on as many desktops as that takes."""
    draw = random.Random(1)
    desktops = max(1, rows // 500)
    with path.open("w") as log:
        log.write("desktop,user,logon,logoff\n")
        for row in range(rows):
            half_day, desktop = divmod(row, desktops)
            week, weekday = divmod(half_day // 2, 5)
            logon = FIRST_MONDAY + (7 * week + weekday) * 86400 + (8 + 5 * (half_day % 2)) * 3600 + draw.randrange(3600)
            times = (time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(moment))
                     for moment in (logon, logon + draw.randrange(600, 14000)))
            log.write(f"vdi-{desktop:05},user{desktop:05},{','.join(times)}\n")


def measure(command: list[str]) -> tuple[float, float, bytes]:
    """CPU seconds, peak MiB and output."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rouse")
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print("     rows  rouse s    MiB  pandas s    MiB  ratio")
    for rows in arguments.rows:
        ours, theirs = [], []
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder, "log.csv")
            write_log(log, rows)
            for turn in range(arguments.rounds):
                ours.append(measure([arguments.rouse, "import", str(log), "--timezone", "Europe/Amsterdam",
                                     "--state", f"{folder}/state{turn}"])[:2])
                _, memory, seconds = measure([sys.executable, "-c", PANDAS, str(log), f"{folder}/{turn}.db"])
                theirs.append((float(seconds), memory))
        (our_time, our_memory), (their_time, their_memory) = min(ours), min(theirs)
        print(f"{rows:9} {our_time:8.2f} {our_memory:6.0f} {their_time:9.2f} {their_memory:6.0f} "
              f"{their_time / our_time:6.1f}", flush=True)


if __name__ == "__main__":
    main()
