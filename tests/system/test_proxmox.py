"""What is particular to Proxmox VE, against the double. test_driver_contract.py has what all drivers share."""
import pytest

from daemon import until
from proxmox_double import TOKEN, Proxmox, make_certificate
from test_real_guests import visit

SHUT_DOWN = {"policy": {"after_logoff": {"action": "shutdown"}}}


@pytest.fixture
def node(tmp_path):
    double = Proxmox(tmp_path)
    yield double
    double.close()


def asleep(node, daemons, *names, settings=None):
    vms = [node.add(name) for name in names]
    daemon = daemons(node.settings(settings)).start()
    visit(daemon, *vms)
    for name in names:
        daemon.await_desktop(name, power="asleep")
    return daemon, *vms


def power_requests(node):
    return [path.split("/qemu/")[1] for method, path in node.requests if method == "POST"]


def test_only_a_guest_that_is_safe_to_save_is_saved(node, daemons):
    node.add("template", template=1)
    causes = {"ha": "cannot-save", "pending": "cannot-save", "gpu": "cannot-save", "block": "cannot-save",
              "backup": "job-running", "migrating": "job-running", "snapshot": "job-running", "one-core-busy": "busy",
              "no-cpu": "activity-unknown", "no-tap": "activity-unknown", "no-disk-figures": "activity-unknown"}
    vms = {name: node.add(name) for name in [*causes, "plain"]}
    vms["ha"].ha = True
    vms["pending"].pending = {"memory": "4096"}
    vms["gpu"].config["hostpci0"] = "0000:01:00.0"
    vms["block"].config["virtio1"] = "local-lvm:vm-104-disk-1,size=8G"
    vms["block"].config["virtio2"] = "/dev/disk/by-id/hidden-by-the-sandbox"
    for name, lock in [("backup", "backup"), ("migrating", "migrate"), ("snapshot", "snapshot")]:
        vms[name].config["lock"] = lock
    for name, figures in [("one-core-busy", {"cpu": 0.05}), ("no-cpu", {"cpu": 0}), ("no-tap", {"nics": None}),
                          ("no-disk-figures", {"blockstat": None})]:
        vms[name].figures = figures
    daemon = daemons(node.settings()).start()
    visit(daemon, *vms.values())
    daemon.await_desktop("plain", power="asleep")
    for name, cause in causes.items():
        daemon.await_desktop(name, cause=cause, power="running")
    assert len(daemon.get("desktops")["desktops"]) == len(vms)

    assert daemon.reload({"policy": {"save_unchecked_disks": True}})
    daemon.await_desktop("block", power="asleep")
    assert power_requests(node) == [f"{vms[name].vmid}/status/suspend" for name in ["plain", "block"]]


def test_no_shutdown_forces_a_guest_off(node, daemons):
    managed, deaf = node.add("ha"), node.add("deaf")
    managed.ha = managed.ignores_shutdown = deaf.ignores_shutdown = True
    daemon = daemons(node.settings(SHUT_DOWN)).start()
    visit(daemon, managed, deaf)
    daemon.await_desktop("ha", cause="cannot-save")
    until(lambda: any("got timeout" in text for text in daemon.events("deaf")))
    assert power_requests(node) == [f"{deaf.vmid}/status/shutdown"]
    assert managed.qemu == deaf.qemu == "running"


def stop_while_in_use(node, daemons, tasks):
    """Stops each desktop under its user, after root's task for it. Returns those that a broker can then wake."""
    vms = [node.add(name) for name in tasks]
    for vm in vms:
        vm.started -= 7200
        vm.log_on()
    daemon = daemons(node.settings()).start()
    for vm in vms:
        daemon.await_desktop(vm.name, presence="connected")
        if task := tasks[vm.name]:
            node.note_task(task[0], vm, ended_ago=task[1])
        vm.qemu = None
    for name in tasks:
        daemon.await_desktop(name, power="off")
    answers = {name: daemon.call("POST", f"desktops/{name}/wake?wait=1m", token=daemon.token("broker"))
               for name in tasks}
    assert all(status == 200 or "an admin stopped it" in answer["error"] for status, answer in answers.values())
    return {vm.name for vm in vms if vm.qemu}


def test_a_broker_wakes_what_its_user_shut_down_and_not_what_an_admin_stopped(node, daemons):
    users = {"no-task": None, "viewed": ("vncproxy", None), "asked-long-ago": ("qmshutdown", 5000)}
    admins = {"stopped": ("qmstop", 0), "still-asking": ("qmshutdown", None), "slow-to-obey": ("qmshutdown", 600),
              "ha": ("hastop", 0), "migrated": ("qmigrate", 0), "rolled-back": ("qmrollback", None)}
    assert stop_while_in_use(node, daemons, users | admins) == set(users)


def test_a_token_that_cannot_see_others_tasks_takes_every_stop_for_an_admins(node, daemons):
    node.audits = False
    assert stop_while_in_use(node, daemons, {"no-task": None, "stopped": ("qmstop", 0)}) == set()


def test_an_admins_stop_before_the_guest_last_started_does_not_count(node, daemons):
    vm = node.add("desk")
    node.note_task("qmstop", vm, ended_ago=60)
    vm.log_on()
    daemon = daemons(node.settings()).start()
    daemon.await_desktop("desk", presence="connected")
    vm.qemu = None
    assert "its user shut it down" in daemon.await_desktop("desk", power="off")["reason"]


def test_after_a_shutdown_timed_out_a_late_one_is_rouses_own_and_an_admins_stop_is_not(node, daemons):
    slow, stopped = node.add("slow"), node.add("stopped")
    slow.ignores_shutdown = stopped.ignores_shutdown = True
    daemon = daemons(node.settings(SHUT_DOWN)).start()
    visit(daemon, slow, stopped)
    for name in ["slow", "stopped"]:
        daemon.await_desktop(name, cause="stop-backing-off", power="running", asleep_since=None)
    node.note_task("qmstop", stopped, ended_ago=0)
    stopped.qemu = slow.qemu = None
    daemon.await_desktop("slow", power="asleep")
    daemon.await_desktop("stopped", power="off", asleep_since=None, timeout=10)


def test_a_token_that_cannot_see_others_tasks_still_owns_a_late_shutdown(node, daemons):
    node.audits = False
    slow = node.add("slow")
    slow.ignores_shutdown = True
    daemon = daemons(node.settings(SHUT_DOWN)).start()
    visit(daemon, slow)
    daemon.await_desktop("slow", cause="stop-backing-off", power="running", asleep_since=None)
    slow.qemu = None
    daemon.await_desktop("slow", power="asleep")


def test_a_guest_that_starts_at_boot_is_not_saved(node, daemons):
    vms = node.add("boots", onboot=1), node.add("plain", onboot=0)
    daemon = daemons(node.settings()).start()
    visit(daemon, *vms)
    daemon.await_desktop("plain", power="asleep")
    assert "autostart" in daemon.await_desktop("boots", cause="cannot-save", power="running", timeout=10)["reason"]


def test_a_failed_task_is_a_failure_though_its_status_is_200(node, daemons):
    vm = node.add("desk")
    vm.save_fails = True
    daemon = daemons(node.settings()).start()
    visit(daemon, vm)
    until(lambda: any("No space left" in text and "qm unlock 100" in text for text in daemon.events("desk")))
    daemon.await_desktop("desk", power="running", asleep_since=None)


def test_a_task_with_warnings_or_lost_polls_still_succeeds(node, daemons):
    node.task_result, node.lost_polls = "WARNINGS: 1", 3
    daemon, vm = asleep(node, daemons, "desk")
    daemon.cli("wake", "desk")
    assert vm.restored and not any("could not" in text for text in daemon.events("desk"))


def test_without_quorum_nothing_stops_and_a_wake_stands(node, daemons):
    running = node.add("running")
    daemon, saved = asleep(node, daemons, "saved")
    node.quorate = False
    visit(daemon, running)
    daemon.await_desktop("running", cause="stop-backing-off")
    assert "no quorum" in daemon.cli("wake", "saved", status=1)
    assert f"{running.vmid}/status/suspend" not in power_requests(node)
    node.quorate = True
    daemon.await_desktop("saved", power="running")
    assert saved.restored


def test_the_backup_of_a_stopped_guest_is_not_taken_for_a_start(node, daemons):
    daemon, vm = asleep(node, daemons, "desk", settings=SHUT_DOWN)
    vm.config["lock"] = "backup"
    for vm.qemu, vm.figures in [("running", {"running-qemu": None}), ("prelaunch", {})]:
        seen = len(node.requests)
        until(lambda: sum(path.endswith("/qemu") for _, path in node.requests[seen:]) >= 2)
    assert daemon.desktop("desk")["power"] == "asleep"


def test_room_is_needed_for_twice_the_memory(node, daemons):
    node.available = 4 << 30
    vm = node.add("desk")
    daemon = daemons(node.settings()).start()
    visit(daemon, vm)
    daemon.await_desktop("desk", cause="no-room")
    node.available = 5 << 30
    daemon.await_desktop("desk", power="asleep")


def test_notes_are_kept_and_a_clone_or_a_reused_number_inherits_nothing(node, daemons):
    vm = node.add("desk", description="Room 12\n")
    daemon = daemons(node.settings(SHUT_DOWN)).start()
    daemon.cli("hold", "desk", "--for", "1s")
    visit(daemon, vm)
    daemon.await_desktop("desk", power="asleep")
    notes = vm.config["description"]
    assert notes.startswith("Room 12\n\n<!-- rouse ") and notes.count("<!--") == 1
    daemon.stop()
    for name, vmid in [("clone", 200), ("desk", vm.vmid)]:
        node.add(name, vmid, description=notes).qemu = None
    daemon.start()
    for name in ["clone", "desk"]:
        daemon.await_desktop(name, power="off", asleep_since=None)


def test_a_survey_reads_each_configuration_once_and_reuses_its_connections(node, daemons):
    for index in range(100):
        node.add(f"desk{index}", agent="0")
    daemons(node.settings()).start()
    until(lambda: sum(path.endswith("/qemu") for _, path in node.requests) >= 3)
    assert sum(path.endswith("/config") for _, path in node.requests) == 100
    assert node.connections <= 3


def test_the_token_is_not_sent_to_a_server_that_fails_verification(node, daemons, tmp_path):
    stranger, _ = make_certificate(tmp_path, "stranger")
    for change in [{"ca_file": None}, {"ca_file": str(stranger)}, {"url": f"https://localhost:{node.server_port}"}]:
        daemon = daemons(node.settings({"hypervisor": {"proxmox": change}}))
        assert "hypervisor.proxmox.ca_file" in daemon.cli("check", "--host", status=1)
    assert node.requests == []


@pytest.mark.parametrize("text, status, said", [
    (f"PVEAPIToken={TOKEN}\r\n", 0, "local-lvm"), (TOKEN.split("=")[1], 1, "USER@REALM!NAME=SECRET"),
    (TOKEN + "\nX-Other: 1", 1, "one line"), (TOKEN + "0", 1, "401 authentication failure")])
def test_the_token_file_is_understood_or_its_fault_named(node, daemons, text, status, said):
    node.token_file.write_text(text)
    answer = daemons(node.settings()).cli("check", "--host", status=status)
    assert said in answer and TOKEN.split("=")[1] not in answer


@pytest.mark.parametrize("change, said", [
    ({"proxmox": {"url": "http://127.0.0.1:8006"}}, "only over TLS"), ({"driver": None}, "driver: proxmox"),
    ({"proxmox": {"state_storage": None}}, "state_storage"), ({"proxmox": {"nod": "a"}}, 'did you mean "node"')])
def test_unfit_settings_are_refused_with_their_line(node, daemons, change, said):
    answer = daemons(node.settings({"hypervisor": change})).cli("check", status=2)
    assert said in answer and "rouse.yaml:" in answer


def test_release_with_no_hypervisor_fails_only_if_a_desktop_is_on_record_as_asleep(node, daemons):
    daemon, _ = asleep(node, daemons, "desk")
    daemon.stop()
    node.close()
    assert "1 still asleep" in daemon.cli("release", status=1)
    assert "no record of a desktop" in daemons(node.settings()).cli("release")
