"""The daemon's memory and CPU with default settings and 24 weeks of generated history, beside node_exporter.

    /usr/bin/python3 bench/footprint.py [--desktops 100 1000] [--seconds 600]

The desktops are libvirt's test guests in a real libvirtd, so every poll is a real call over its socket. Both programs
are scraped every 15 s. Needs Debian's prometheus-node-exporter.
"""
import argparse
import os
import socket
import subprocess
import time
from contextlib import ExitStack
from datetime import date, timedelta
from typing import Any

from running import BINARY, Client, Rig, cpu_seconds, daemon_on, free_port, memory_mib, rouse, until

GUEST = ("<domain type='test'><name>{}</name><memory unit='MiB'>64</memory><os><type>hvm</type></os><devices>"
         "<channel type='unix'><source mode='bind' path='/none'/><target type='virtio' name='org.qemu.guest_agent.0'/>"
         "</channel></devices></domain>")


def populate(stack: ExitStack, rig: Any, names: set[str]) -> str:
    """The test hypervisor lives for as long as a client is connected, here a shell of virsh."""
    uri = rig.uri.replace("qemu+unix:///session", "test+unix:///default")
    shell = stack.enter_context(subprocess.Popen(["virsh", "-q", "-c", uri], stdin=subprocess.PIPE,
                                                 stdout=subprocess.DEVNULL, text=True))
    assert shell.stdin
    for name in names:
        (rig.folder / f"{name}.xml").write_text(GUEST.format(name))
        shell.stdin.write(f"define {rig.folder}/{name}.xml\nstart {name}\n")
    shell.stdin.flush()
    until(lambda: len(rig.virsh("-c", uri, "list", "--name").split()) > len(names), timeout=300, pause=0.5)
    return str(uri)


def trained_daemon(stack: ExitStack, desktops: int) -> Any:
    rig = Rig()
    stack.callback(rig.close)
    log = rouse("generate", "--shape", "office", "--users", desktops, "--weeks", 24, "--from",
                date.today() - timedelta(weeks=24))
    uri = populate(stack, rig, {line.split(",")[0] for line in log.splitlines()[1:]})
    daemon = stack.enter_context(daemon_on({"hypervisor": {"uri": uri}, "desktops": ["vdi-*"]}))
    (daemon.folder / "log.csv").write_text(log)
    daemon.cli("import", daemon.folder / "log.csv", "--timezone", "UTC")
    trainer = subprocess.Popen([BINARY, "train", "--config", daemon.config], stdout=subprocess.DEVNULL)
    usage = os.wait4(trainer.pid, 0)[2]
    start = time.perf_counter()
    daemon.start()
    print(f"{desktops} desktops: training {usage.ru_utime + usage.ru_stime:.1f} s of CPU and "
          f"{usage.ru_maxrss / 1024:.0f} MiB at its peak; ready in {time.perf_counter() - start:.2f} s; "
          f"database {(daemon.state / 'rouse.db').stat().st_size / 2**20:.1f} MiB", flush=True)
    return daemon


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--desktops", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    with ExitStack() as stack:
        port = free_port()
        exporter = subprocess.Popen(["prometheus-node-exporter", f"--web.listen-address=127.0.0.1:{port}"],
                                    stderr=subprocess.DEVNULL)
        stack.callback(exporter.terminate)
        daemons = {count: trained_daemon(stack, count) for count in options.desktops}
        until(lambda: socket.socket().connect_ex(("127.0.0.1", port)) == 0)
        subjects = [("node_exporter", exporter.pid, Client(f"127.0.0.1:{port}"))] + [
            (f"rouse, {count} desktops", daemon.process.pid, Client(daemon.url, daemon.token("read")))
            for count, daemon in daemons.items()]
        time.sleep(20)
        before = [cpu_seconds(pid) for _, pid, _ in subjects]
        start = time.monotonic()
        while time.monotonic() - start < options.seconds:
            for _, _, client in subjects:
                client.seconds("GET", "/metrics")
            time.sleep(15)
        for (name, pid, _), used in zip(subjects, before):
            print(f"{name}: {memory_mib(pid, 'RssAnon'):.1f} MiB anonymous, "
                  f"{memory_mib(pid, 'VmRSS'):.1f} MiB resident, "
                  f"{100 * (cpu_seconds(pid) - used) / (time.monotonic() - start):.3f}% of a core")


if __name__ == "__main__":
    main()
