#!/usr/bin/python3
"""A `list` command for Rouse's command driver, on virsh: a model for other hypervisors. Usage: virsh-list.py URI"""
import json
import os
import subprocess
import sys
from typing import Any, Optional
from xml.etree import ElementTree

POWER = {"1": "running", "3": "paused", "5": "stopped"}
PAUSED_FOR_SAVE = "3"


def virsh(*arguments: str) -> str:
    return subprocess.check_output(["virsh", "--quiet", "--connect", sys.argv[1], *arguments], text=True)


def total(stats: dict[str, str], prefix: str, *suffixes: str) -> Optional[int]:
    """None if devices exist and give no figures."""
    amounts = [int(value) for key, value in stats.items() if key.startswith(prefix) and key.endswith(suffixes)]
    return sum(amounts) if amounts or stats.get(prefix + "count", "0") == "0" else None


def describe(uuid: str, saved: set[str]) -> dict[str, Any]:
    domain = ElementTree.fromstring(virsh("dumpxml", "--inactive", uuid))
    lines = virsh("domstats", "--nowait", "--state", "--cpu-total", "--interface", "--block", uuid).splitlines()
    stats = dict(line.strip().partition("=")[::2] for line in lines)
    power = POWER.get(stats["state.state"], "unknown")
    if power == "paused" and stats["state.reason"] == PAUSED_FOR_SAVE:
        power = "saving"
    disks = domain.findall("devices/disk[@device='disk']/source")
    return {
        "id": uuid,
        "name": domain.findtext("name"),
        "power": "saved" if power == "stopped" and uuid in saved else power,
        "memory_bytes": int(domain.findtext("memory", "0")) * 1024,
        "macs": [card.get("address") for card in domain.findall("devices/interface/mac")],
        "cpu_seconds": int(stats["cpu.time"]) / 1e9 if "cpu.time" in stats else None,
        "disk_bytes": total(stats, "block.", ".rd.bytes", ".wr.bytes"),
        "network_bytes": total(stats, "net.", ".rx.bytes", ".tx.bytes"),
        "disks": [disk.get("file", "not a file") for disk in disks],
        "definition": "".join(ElementTree.tostring(part, encoding="unicode") for part in domain
                              if part.tag not in ("title", "description", "metadata")),
        "obstacle": "passthrough" if domain.find("devices/hostdev") is not None else "none",
        "mark": domain.findtext("description"),
    }


def with_saved_state() -> set[str]:
    return set(virsh("list", "--all", "--with-managed-save", "--uuid").split())


def main() -> None:
    wanted = os.environ.get("ROUSE_ID")
    uuids = [wanted] if wanted else virsh("list", "--all", "--persistent", "--uuid").split()
    saved = with_saved_state()
    guests = [describe(uuid, saved) for uuid in uuids]
    # A save may have ended meanwhile, and "stopped" would tell Rouse that its state is lost.
    saved = with_saved_state() if any(guest["power"] == "stopped" for guest in guests) else set()
    for guest in guests:
        if guest["power"] == "stopped" and guest["id"] in saved:
            guest["power"] = "saved"
    json.dump(guests, sys.stdout)


if __name__ == "__main__":
    main()
