"""Runs bench_host_costs beside node_exporter, and prints the CPU time of each.

usage: host_costs.py BENCH_HOST_COSTS NODE_EXPORTER
"""
import http.client
import json
import os
import socket
import subprocess
import sys
import tempfile
import time

SCRAPES = 120
SAME_READINGS = ["--collector.disable-defaults", *(f"--collector.{name}" for name in (
    "cpu", "stat", "meminfo", "vmstat", "diskstats", "pressure", "filesystem", "zfs"))]


def scrape_microseconds(exporter: str, options: list[str]) -> float:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with subprocess.Popen([exporter, f"--web.listen-address=127.0.0.1:{port}", *options],
                          stderr=subprocess.DEVNULL) as server:
        def cpu_seconds() -> float:
            with open(f"/proc/{server.pid}/stat") as stat:
                return sum(map(int, stat.read().rpartition(")")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")

        try:
            time.sleep(2)
            connection = http.client.HTTPConnection("127.0.0.1", port)
            start = cpu_seconds()
            for _ in range(SCRAPES):
                connection.request("GET", "/metrics")
                connection.getresponse().read()
                time.sleep(0.05)
            return 1e6 * (cpu_seconds() - start) / SCRAPES
        finally:
            server.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        costs = json.loads(subprocess.check_output([sys.argv[1], folder]))
    for name, microseconds in costs.items():
        print(f"{name.removesuffix('_us'):42}{microseconds:8.0f} µs")
    peers: dict[str, list[str]] = {"its default collectors": [], "the same readings": SAME_READINGS}
    for name, options in peers.items():
        scrape = scrape_microseconds(sys.argv[2], options)
        print(f"node_exporter, {name:27}{scrape:8.0f} µs, {scrape / costs['sample_us']:.1f} samples")


if __name__ == "__main__":
    main()
