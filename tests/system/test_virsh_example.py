"""The example of docs/command-driver.md on real guests. test_driver_contract.py takes it through saves and restores."""
import json
import os
import re
import subprocess

import yaml

from daemon import ROOT, until
from rig import Guest
from test_real_guests import visit


def documented_settings(rig):
    text = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/command-driver.md").read_text(), re.DOTALL)[1]
    text = text.replace("qemu:///system", rig.uri).replace("/usr/share/rouse", str(ROOT / "packaging"))
    hypervisor = {**yaml.safe_load(text)["hypervisor"], "uri": None, "save_dir": str(rig.save_dir)}
    return rig.settings({"hypervisor": hypervisor, "presence": {"poll": "2s"}})


def listed(guest):
    command = documented_settings(guest.rig)["hypervisor"]["command"]["list"]
    [entry] = json.loads(subprocess.check_output(command, env={**os.environ, "ROUSE_ID": guest.virsh("domuuid")}))
    return entry


def image(rig, name, *options):
    rig.run_unprivileged("qemu-img", "create", "-q", *options, rig.folder / name, "16M")
    return rig.folder / name


def second_disk(file, kind="qcow2", more=""):
    return (f"<disk type='file'><driver type='{kind}'/><source file='{file}'/><target dev='vdb' bus='virtio'/>{more}"
            "</disk>")


def linked_clone(rig, name):
    base = image(rig, f"{name}-base.img")
    return image(rig, f"{name}-clone.qcow2", "-f", "qcow2", "-F", "raw", "-b", base), base


def test_a_mark_leaves_the_description_alone(rig, daemons):
    guest = Guest(rig, "desk")
    guest.virsh("desc", "--config", "--new-desc", "Ann's, in room 4")
    daemon = daemons(documented_settings(rig)).start()
    daemon.await_desktop("desk", power="off")
    daemon.cli("hold", "desk", "--for", "1h", "--note", "]]> <b> &")
    until(lambda: "]]> <b> &" in listed(guest)["mark"])
    assert guest.virsh("desc", "--config") == "Ann's, in room 4"


def test_a_change_to_a_backing_file_that_the_definition_names_bars_the_restore(rig, daemons):
    clone, base = linked_clone(rig, "named")
    [guest] = rig.boot("desk", devices=second_disk(
        clone, more=f"<backingStore type='file'><format type='raw'/><source file='{base}'/></backingStore>"))
    running = listed(guest)["disks"]
    daemon = daemons(documented_settings(rig)).start()
    visit(daemon, guest)
    daemon.await_desktop("desk", power="asleep")
    assert running == listed(guest)["disks"] == [str(guest.disk), str(clone), str(base)]
    base.touch()
    assert "disks changed" in daemon.cli("wake", "desk", status=1)


def test_a_guest_whose_disks_it_cannot_vouch_for_is_unchecked(rig):
    plain, automatic = Guest(rig, "plain"), Guest(rig, "automatic")
    automatic.virsh("autostart")
    shared = Guest(rig, "shared", devices=second_disk(image(rig, "shared.img"), "raw", "<shareable/>"))
    cloned = Guest(rig, "cloned", devices=second_disk(linked_clone(rig, "found")[0]))
    cloned.virsh("start", "--paused")
    assert listed(plain)["obstacle"] == "none"
    assert [listed(guest)["obstacle"] for guest in (automatic, shared, cloned)] == ["unchecked-disks"] * 3


def test_a_lun_is_listed_as_no_file(rig):
    guest = Guest(rig, "desk", devices=f"<disk type='block' device='lun'><source dev='{rig.folder}/lun'/>"
                                       "<target dev='sda' bus='scsi'/></disk>")
    assert listed(guest)["disks"] == [str(guest.disk), "not a file"]


def test_a_backup_and_a_block_copy_are_jobs(rig):
    guest = Guest(rig, "desk")
    guest.virsh("start")
    assert listed(guest)["job"] == "none"
    guest.virsh("backup-begin", "/dev/stdin", input=(
        f"<domainbackup mode='pull'><server transport='unix' socket='{rig.folder}/backup.sock'/></domainbackup>"))
    assert listed(guest)["job"] == "backup"
    guest.virsh("domjobabort")
    guest.virsh("blockcopy", "vda", rig.folder / "copy.qcow2", "--transient-job")
    assert listed(guest)["job"] == "other"
