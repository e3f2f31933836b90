#!/usr/bin/python3
"""A `list` command for Rouse's command driver, on virsh: a model for other hypervisors. Usage: virsh-list.py URI"""
import json
import os
import re
import subprocess
import sys
from typing import Any, Optional
from xml.etree import ElementTree

POWER = {"1": "running", "3": "paused", "5": "stopped"}
PAUSED_FOR_SAVE = "3"
JOBS = {"4": "migration", "5": "migration", "9": "backup"}  # by virDomainJobOperation


def virsh(*arguments: str) -> str:
    return subprocess.check_output(["virsh", "--quiet", "--connect", sys.argv[1], *arguments], text=True,
                                   env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": ""})


def uuids_of(*selection: str) -> list[str]:
    return virsh("list", "--all", "--uuid", *selection).split()


def total(stats: dict[str, str], prefix: str, *suffixes: str) -> Optional[int]:
    """None if devices exist and give no figures."""
    amounts = [int(value) for key, value in stats.items() if key.startswith(prefix) and key.endswith(suffixes)]
    return sum(amounts) if amounts or stats.get(prefix + "count", "0") == "0" else None


def disks_of(domain: ElementTree.Element) -> list[ElementTree.Element]:
    return [disk for disk in domain.findall("devices/disk[source]") if disk.get("device") != "cdrom"]


def files_of(domain: ElementTree.Element) -> list[str]:
    """Backing files included."""
    return [source.get("file", "not a file") for disk in disks_of(domain)
            for source in disk.findall("source") + disk.findall(".//backingStore/source")]


def job_of(uuid: str, live: ElementTree.Element) -> str:
    if operation := re.search(r"^operation\W+(\d+)", virsh("domjobinfo", "--rawstats", uuid), re.MULTILINE):
        return JOBS.get(operation[1], "other")
    targets = [target.attrib["dev"] for disk in disks_of(live) for target in disk.findall("target")]
    return "other" if any("type=" in virsh("blockjob", "--raw", uuid, target) for target in targets) else "none"


def obstacle_of(uuid: str, defined: ElementTree.Element, live: ElementTree.Element) -> str:
    if live.find("devices/hostdev") is not None or live.find("devices/interface[@type='hostdev']") is not None:
        return "passthrough"
    # The list of disks must be the same once the guest is saved, when libvirt no longer tells of hot-plugged disks, nor
    # of backing files that it found by itself.
    unlisted = set(files_of(live)) - set(files_of(defined))
    shared = live.find("devices/disk/shareable") is not None
    # With autostart libvirt restores it at boot, and Rouse has no chance to check.
    return "unchecked-disks" if unlisted or shared or uuid in uuids_of("--autostart") else "none"


def describe(uuid: str, saved: list[str], closely: bool) -> dict[str, Any]:
    domain = ElementTree.fromstring(virsh("dumpxml", "--inactive", uuid))
    lines = virsh("domstats", "--nowait", "--state", "--cpu-total", "--interface", "--block", uuid).splitlines()
    stats = dict(line.strip().partition("=")[::2] for line in lines)
    power = POWER.get(stats["state.state"], "unknown")
    if power == "paused" and stats["state.reason"] == PAUSED_FOR_SAVE:
        power = "saving"
    guest = {
        "id": uuid,
        "name": domain.findtext("name"),
        "power": "saved" if power == "stopped" and uuid in saved else power,
        "memory_bytes": int(domain.findtext("memory", "0")) * 1024,
        "macs": [card.get("address") for card in domain.findall("devices/interface/mac")],
        "cpu_seconds": int(stats["cpu.time"]) / 1e9 if "cpu.time" in stats else None,
        "disk_bytes": total(stats, "block.", ".rd.bytes", ".wr.bytes"),
        "network_bytes": total(stats, "net.", ".rx.bytes", ".tx.bytes"),
        "disks": files_of(domain),
        "definition": "".join(ElementTree.tostring(part, encoding="unicode") for part in domain
                              if part.tag not in ("title", "description", "metadata")),
        # The description serves settings whose `mark` is `virsh desc`.
        "mark": domain.findtext("metadata/{urn:rouse:mark:1}mark") or domain.findtext("description"),
    }
    if closely:
        live = ElementTree.fromstring(virsh("dumpxml", uuid))
        guest["obstacle"] = obstacle_of(uuid, domain, live)
        guest["job"] = job_of(uuid, live) if power == "running" else "none"
    return guest


def main() -> None:
    wanted = os.environ.get("ROUSE_ID")
    uuids = [wanted] if wanted else uuids_of("--persistent")
    saved = uuids_of("--with-managed-save")
    guests = [describe(uuid, saved, closely=bool(wanted)) for uuid in uuids]
    # A save may have ended meanwhile, and "stopped" would tell Rouse that its state is lost.
    saved = uuids_of("--with-managed-save") if any(guest["power"] == "stopped" for guest in guests) else []
    for guest in guests:
        if guest["power"] == "stopped" and guest["id"] in saved:
            guest["power"] = "saved"
    json.dump(guests, sys.stdout)


if __name__ == "__main__":
    main()
