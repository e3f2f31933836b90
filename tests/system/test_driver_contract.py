"""What the daemon relies on in every driver: libvirt and virsh on a real guest, and Proxmox against its double."""
import shutil

import pytest

from daemon import merged, until
from proxmox_double import Proxmox
from test_virsh_example import documented_settings


class RealDesktop:
    def __init__(self, rig):
        self.settings = rig.settings()
        [self.guest] = rig.boot("desk")
        self.disk, self.log_on, self.log_off = self.guest.disk, self.guest.log_on, self.guest.log_off

    def state(self):
        return {"running (restored)": "restored", "running (booted)": "booted", "shut off (saved)": "saved",
                "shut off (shutdown)": "off"}.get(self.guest.state())

    def start(self):
        self.guest.virsh("start", check=False)
        until(self.guest.answers, timeout=240, pause=0.3)


class DoubledDesktop:
    def __init__(self, node):
        self.settings = node.settings()
        self.vm = node.add("desk")
        self.disk, self.log_on, self.log_off = self.vm.disk, self.vm.log_on, self.vm.log_off

    def state(self):
        if self.vm.qemu:
            return "restored" if self.vm.restored else "booted"
        return "saved" if "vmstate" in self.vm.config else "off"

    def start(self):
        if not self.vm.qemu:
            self.vm.start()


@pytest.fixture(scope="module", params=["libvirt", "command", "proxmox"])
def one_per_driver(request, tmp_path_factory):
    if request.param == "proxmox":
        node = Proxmox(tmp_path_factory.mktemp("proxmox"))
        yield DoubledDesktop(node)
        node.close()
        return
    rig = request.getfixturevalue("shared_rig")
    desktop = RealDesktop(rig)
    if request.param == "command":
        desktop.settings = documented_settings(rig)
    yield desktop
    rig.remove_guests()


@pytest.fixture
def desktop(one_per_driver):
    one_per_driver.start()
    return one_per_driver


def put_to_sleep(daemon, desktop):
    desktop.log_on()
    daemon.await_desktop("desk", presence="connected", user="user1", cause="in-use")
    desktop.log_off()
    return daemon.await_desktop("desk", power="asleep")


def test_an_idle_desktop_is_saved_and_a_request_restores_it(desktop, daemons):
    daemon = daemons(desktop.settings).start()
    assert put_to_sleep(daemon, desktop)["memory_bytes"] >= 160 << 20
    assert desktop.state() == "saved"
    daemon.cli("wake", "desk")
    assert desktop.state() == "restored"
    assert daemon.alerts() == set()


def test_marks_outlive_the_database_so_release_wakes_what_was_saved(desktop, daemons):
    daemon = daemons(desktop.settings).start()
    put_to_sleep(daemon, desktop)
    daemon.stop()
    shutil.rmtree(daemon.state)
    assert "1 woken, 0 still asleep" in daemon.cli("release")
    assert desktop.state() == "restored"


def test_a_start_by_someone_else_is_adopted_and_a_hold_is_marked(desktop, daemons):
    daemon = daemons(desktop.settings).start()
    put_to_sleep(daemon, desktop)
    desktop.start()
    daemon.await_desktop("desk", power="running", asleep_since=None)
    note = "--> <!-- rouse {id} $(true) 'é' & \"x\""
    daemon.cli("hold", "desk", "--for", "10m", f"--note={note}")
    daemon.stop()
    shutil.rmtree(daemon.state)
    assert daemon.start().await_desktop("desk", cause="held")["hold_note"] == note
    daemon.cli("hold", "desk", "--lift")
    daemon.stop()


def test_a_logged_off_desktop_is_shut_down_on_request_and_booted(desktop, daemons):
    daemon = daemons(merged(desktop.settings, {"policy": {"after_logoff": {"action": "shutdown"}}})).start()
    put_to_sleep(daemon, desktop)
    assert desktop.state() == "off"
    daemon.cli("wake", "desk", "--no-wait")
    until(lambda: desktop.state() == "booted")
    daemon.stop()


def test_a_changed_disk_bars_the_restore_until_the_state_is_discarded(desktop, daemons):
    daemon = daemons(desktop.settings).start()
    put_to_sleep(daemon, desktop)
    desktop.disk.touch()
    assert "disks changed" in daemon.cli("wake", "desk", status=1)
    assert "1 still asleep" in daemon.cli("release", status=1)
    assert desktop.state() == "saved"
    daemon.cli("recover", "desk", "--yes")
    until(lambda: desktop.state() == "booted")
    daemon.stop()
