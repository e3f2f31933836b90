"""The backup hook against the real daemon, on the Proxmox double."""
import json
import os
import subprocess
import time

import pytest

from daemon import BINARY, ROOT, until
from proxmox_double import Proxmox, Refusal, Vm
from test_real_guests import visit

ENVIRONMENT = {"PATH": f"{BINARY.parent}{os.pathsep}{os.defpath}"}
SMALL, HUGE = 1 << 20, 1 << 50


@pytest.fixture
def node(tmp_path):
    double = Proxmox(tmp_path)
    yield double
    double.close()


def set_memory(vm, size):
    vm.status = lambda: {**Vm.status(vm), "maxmem": size}


def asleep(node, daemons, *names):
    vms = [node.add(name) for name in names]
    for vm in vms:
        set_memory(vm, SMALL)
    daemon = daemons(node.settings()).start()
    visit(daemon, *vms)
    for name in names:
        daemon.await_desktop(name, power="asleep")
    return daemon, *vms


def hook(daemon, *arguments):
    return [ROOT / "packaging/hooks/pre-backup", "--config", daemon.config, *arguments]


def pre_backup(daemon, *arguments, status=0):
    done = subprocess.run(hook(daemon, *arguments), text=True, capture_output=True, env=ENVIRONMENT, timeout=120)
    assert done.returncode == status, done.stderr
    return done


def lasting_run(daemon, *options):
    """Its command lasts until its input is closed."""
    process = subprocess.Popen(hook(daemon, *options, "run", "--", "sh", "-c", "echo began; cat"), env=ENVIRONMENT,
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert process.stdout.readline() == "began\n"
    return process


def is_held(daemon):
    return (daemon.desktop("desk")["held_until"] or "") > time.strftime("%FT%TZ", time.gmtime())


def test_as_a_vzdump_hook_it_wakes_only_sleepers_and_spares_other_holds(node, daemons):
    node.add("stopped").qemu = None
    node.add("held")
    daemon, vm = asleep(node, daemons, "desk")
    daemon.cli("hold", "held", "--for", "2d", "--note", "an admin's")
    assert pre_backup(daemon, "job-start").stderr == ""
    assert vm.restored and "lock" not in vm.config and node.vms[100].qemu is None
    pre_backup(daemon, "backup-end", "snapshot", str(vm.vmid))
    assert is_held(daemon)
    pre_backup(daemon, "job-start")  # the job before was killed
    pre_backup(daemon, "job-end")
    assert not is_held(daemon)
    assert daemon.desktop("held")["held_until"] > time.strftime("%FT%TZ", time.gmtime(time.time() + 86400))
    daemon.stop()
    assert "no daemon" in pre_backup(daemon, "job-start").stderr


def test_a_vzdump_job_can_name_its_desktops(node, daemons):
    daemon, named, other = asleep(node, daemons, "desk", "other")
    pre_backup(daemon, "job-start", "desk")
    assert named.qemu and not other.qemu and daemon.desktop("other")["held_until"] is None


def test_it_runs_a_command_while_the_desktop_is_awake_and_held(node, daemons):
    daemon, _ = asleep(node, daemons, "desk")
    seen = json.loads(pre_backup(daemon, "run", "desk", "--", BINARY, "why", "desk", "--json", "--config",
                                 daemon.config).stdout)
    assert (seen["power"], seen["cause"]) == ("running", "held")
    pre_backup(daemon, "run", "desk", "--", "sh", "-c", "exit 7", status=7)
    assert not is_held(daemon)
    assert pre_backup(daemon, "run", "nobody", "--", "echo", "ran", status=1).stdout == ""


def test_a_desktop_whose_power_is_unknown_is_not_asked_for(node, daemons):
    def serve_no_survey(method, path, form):
        if path == "qemu":
            raise Refusal("got timeout")
        return Proxmox.serve(node, method, path, form)
    stopped = node.add("desk")
    daemon = daemons(node.settings()).start()
    daemon.await_desktop("desk", power="running")
    stopped.qemu = None
    daemon.await_desktop("desk", power="off")
    node.serve = serve_no_survey
    daemon.await_desktop("desk", power="unknown")
    pre_backup(daemon, "begin")
    del node.serve
    daemon.await_desktop("desk", power="off", cause="stopped-by-other")
    assert not any("wake was requested" in text for text in daemon.events("desk"))


@pytest.mark.parametrize("standing", ["enforcing", "paused", "observing"])
def test_what_fits_in_memory_is_started_and_the_rest_is_named(node, daemons, standing):
    daemon, huge, small = asleep(node, daemons, "huge", "small")
    set_memory(huge, HUGE)
    daemon.await_desktop("huge", memory_bytes=HUGE)
    until(lambda: daemon.get("status")["host"]["memory_available_bytes"])
    if standing == "paused":
        daemon.cli("pause")
    elif standing == "observing":
        assert daemon.reload({"mode": "observe"})
    done = pre_backup(daemon, "--wait", "1", "run", "--", "echo", "ran", status=1)
    [complaint] = done.stderr.splitlines()
    assert complaint.startswith("huge is not ready") and "lacks the memory" in complaint and done.stdout == ""
    assert small.restored and not huge.restored
    assert any("wake was requested" in text for text in daemon.events("small")) == (standing != "enforcing")


def test_a_desktop_on_huge_pages_needs_no_free_memory(node, daemons):
    vm = node.add("desk", hugepages="2")
    daemon = daemons(node.settings()).start()
    visit(daemon, vm)
    daemon.await_desktop("desk", power="asleep", on_huge_pages=True)
    set_memory(vm, HUGE)
    daemon.await_desktop("desk", memory_bytes=HUGE)
    until(lambda: daemon.get("status")["host"]["memory_available_bytes"])
    daemon.cli("pause")
    pre_backup(daemon, "--wait", "1", "begin")
    assert vm.restored


def test_a_refused_restore_is_named(node, daemons):
    daemon, vm = asleep(node, daemons, "desk")
    vm.disk.unlink()
    vm.disk.mkdir()
    assert "disks changed" in pre_backup(daemon, "--wait", "1", "begin", status=1).stderr


def test_a_hold_lasts_until_the_last_of_overlapping_backups_ends(node, daemons):
    daemon, _ = asleep(node, daemons, "desk")
    with lasting_run(daemon):
        pre_backup(daemon, "run", "--", "true")
        pre_backup(daemon, "end")
        assert is_held(daemon)
        for together in [subprocess.Popen(hook(daemon, "begin"), env=ENVIRONMENT) for _ in range(3)]:
            assert together.wait() == 0
    for _ in range(3):
        assert is_held(daemon)
        pre_backup(daemon, "end")
    assert not is_held(daemon)


def test_a_backup_that_never_ended_keeps_no_later_hold_from_being_lifted(node, daemons):
    daemon, _ = asleep(node, daemons, "desk")
    pre_backup(daemon, "--hours", "0.001", "begin")
    pre_backup(daemon, "begin")
    time.sleep(4.6)
    pre_backup(daemon, "end")
    assert not is_held(daemon)


def test_a_run_renews_its_holds_while_its_command_lasts(node, daemons):
    daemon, _ = asleep(node, daemons, "desk")
    with lasting_run(daemon, "--hours", "0.001"):
        time.sleep(6)
        assert is_held(daemon)
    assert not is_held(daemon)
