"""The main job, on real guests: save after logoff, restore on demand, and never at the wrong time."""
import os
import re
import sqlite3
import time
from datetime import datetime, timedelta, timezone
from pathlib import Path

from daemon import until

FAKETIME = str(next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")))


def visit(daemon, *guests):
    """A user comes and goes, which also proves that the guest's agent can see one."""
    for guest in guests:
        guest.log_on()
    for guest in guests:
        daemon.await_desktop(guest.name, presence="connected")
        guest.log_off()


def test_a_guest_stays_on_while_in_use_is_saved_after_logoff_and_wakes_intact(rig, daemons):
    [guest] = rig.boot("desk")
    daemon = daemons(rig.settings()).start()
    assert "never seen a user" in daemon.await_desktop("desk", activity="quiet", cause="presence-unknown")["reason"]
    guest.write("/run/work", b"unsaved letter")
    guest.log_on()
    daemon.await_desktop("desk", presence="connected", activity="quiet", user="user1")
    time.sleep(3)
    assert guest.state() == "running (booted)"

    guest.log_off()
    daemon.await_desktop("desk", power="asleep")
    assert guest.state() == "shut off (saved)"
    time.sleep(3)  # for its clock to fall behind
    assert "waits for its user" in daemon.cli("wake", "desk")
    assert guest.state() == "running (restored)"
    assert guest.read("/run/work") == b"unsaved letter"
    assert guest.clock_error() < 1

    guest.log_on()
    daemon.await_desktop("desk", presence="connected")
    savings = daemon.get("savings")
    assert (savings["logons"], savings["cold_logons"]) == (1, 1)  # the first came while its presence was still unknown
    assert 3 <= savings["hours_saved"] * 3600 < savings["desktop_hours"] * 3600
    assert daemon.alerts() == set()


def test_a_wake_during_a_save_aborts_it(rig, daemons):
    [guest] = rig.boot("desk")
    guest.write("/run/work", b"unsaved letter")
    daemon = daemons(rig.settings()).start()
    visit(daemon, guest)
    until(lambda: daemon.desktop("desk")["reason"] == "Being saved.", pause=0.005)
    assert daemon.post("desktops/desk/wake?wait=2m")["power"] == "running"
    assert guest.state() == "running (save canceled)"
    assert guest.read("/run/work") == b"unsaved letter"
    assert guest.clock_error() < 1
    assert daemon.alerts() == set()


def test_hung_absent_and_busy_guests_stay_on_and_delay_nobody(rig, daemons):
    rig.boot("absent", kernel_arguments="test.noagent")
    hung, busy, idle = rig.boot("hung", "busy", "idle")
    daemon = daemons(rig.settings({"hypervisor": {"agent_timeout": "12s"}})).start()
    daemon.cli("pause")
    visit(daemon, hung, busy, idle)
    busy.spawn("while true; do :; done")
    hung.spawn("sleep 1; killall -STOP qemu-ga")
    daemon.await_desktop("busy", cause="busy")
    time.sleep(2)
    daemon.cli("resume")
    daemon.await_desktop("idle", power="asleep")
    assert all(not source["trouble"] for source in daemon.desktop("idle")["sources"])

    assert "not answering" in daemon.await_desktop("hung", cause="presence-unknown")["reason"]
    assert daemon.desktop("absent")["presence"] == "unknown"
    for name in ["hung", "busy", "absent"]:
        assert rig.virsh("domstate", "--reason", name) == "running (booted)"
    daemon.stop()
    daemon.configure({"hypervisor": {"agent_timeout": "1s"}})
    assert "qemu-guest-agent" in daemon.cli("check", "--host", status=1)


def test_a_guest_stays_on_while_it_is_backed_up_and_is_not_restored_past_a_snapshot(rig, daemons):
    [guest] = rig.boot("desk")
    guest.virsh("backup-begin", "/dev/stdin", input=(
        f"<domainbackup mode='pull'><server transport='unix' socket='{rig.folder}/backup.sock'/></domainbackup>"))
    daemon = daemons(rig.settings()).start()
    visit(daemon, guest)
    assert daemon.await_desktop("desk", cause="job-running")["reason"] == "On: it is being backed up."
    guest.virsh("domjobabort")
    daemon.await_desktop("desk", power="asleep")

    # The definition now names an overlay, while the saved guest would run on the base.
    guest.virsh("snapshot-create-as", "--disk-only", "--no-metadata")
    assert "disks changed" in daemon.cli("wake", "desk", status=1)


def test_a_saved_guest_whose_disk_changed_is_not_restored_until_it_is_recovered(rig, daemons):
    [guest] = rig.boot("desk")
    daemon = daemons(rig.settings()).start()
    visit(daemon, guest)
    daemon.await_desktop("desk", power="asleep")

    guest.virsh("setmaxmem", "200M", "--config")
    assert "definition changed" in daemon.cli("wake", "desk", status=1)
    daemon.cli("recover", "desk", "--keep")
    daemon.await_desktop("desk", power="running")
    assert guest.state() == "running (restored)"
    visit(daemon, guest)
    daemon.await_desktop("desk", power="asleep")

    rig.run_unprivileged("qemu-io", "-c", "write 0 4k", guest.disk)
    assert "disks changed" in daemon.cli("wake", "desk", status=1)
    assert daemon.alerts() == {("desk", "restore-refused")}
    assert "disks changed" in daemon.cli("recover", "desk", "--keep", status=1)
    assert "--yes" in daemon.cli("recover", "desk", status=2)
    assert "1 still asleep" in daemon.cli("release", status=1)
    assert guest.state() == "shut off (saved)"
    daemon.cli("recover", "desk", "--yes")
    until(lambda: guest.state() == "running (booted)")
    until(lambda: daemon.alerts() == set())


def test_a_linked_clone_is_restored_only_while_its_base_image_is_unchanged(rig, daemons):
    base = rig.folder / "base.img"
    rig.run_unprivileged("truncate", "-s", "16M", base)
    [guest] = rig.boot("clone", base=base)
    definition = guest.virsh("dumpxml", "--inactive")
    daemon = daemons(rig.settings()).start()
    visit(daemon, guest)
    daemon.await_desktop("clone", power="asleep")
    rig.virsh("define", "/dev/stdin", input=definition)  # which drops Rouse's metadata
    daemon.cli("wake", "clone")
    visit(daemon, guest)
    daemon.await_desktop("clone", power="asleep")

    base.write_bytes(b"patched".ljust(16 << 20))
    assert "disks changed" in daemon.cli("wake", "clone", status=1)
    guest.virsh("start", "--force-boot")
    until(lambda: daemon.alerts() == {("clone", "saved-state-lost")})


def test_a_guest_that_starts_with_the_host_is_saved_only_if_the_settings_opt_in(rig, daemons):
    [guest] = rig.boot("desk")
    guest.virsh("autostart")
    daemon = daemons(rig.settings(), verbose=False).start()
    visit(daemon, guest)
    assert "autostart" in daemon.await_desktop("desk", cause="cannot-save")["reason"]
    assert "virsh autostart --disable" in daemon.cli("check", "--host", status=1)
    daemon.reload({"policy": {"save_unchecked_disks": True}})
    daemon.await_desktop("desk", power="asleep")
    assert "desk: Saving\n" in daemon.log() and "logged off" not in daemon.log()


def test_observe_mode_does_nothing_by_itself_and_tells_what_it_would_have_saved(rig, daemons):
    [guest] = rig.boot("desk")
    definition = guest.virsh("dumpxml", "--inactive")
    daemon = daemons(rig.settings({"mode": None})).start()
    visit(daemon, guest)
    assert "would be asleep" in daemon.await_desktop("desk", would_sleep=True)["reason"]
    until(lambda: daemon.get("savings")["hours_saved"] * 3600 > 2)
    assert "Would have saved" in daemon.cli("status")
    assert guest.state() == "running (booted)"
    assert guest.virsh("dumpxml", "--inactive") == definition
    assert daemon.events(kind="action") == []


def test_sleep_and_holds_outlast_libvirtd_the_daemon_and_its_database(rig, daemons):
    sleeper, held = rig.boot("sleeper", "held")
    sleeper.write("/run/work", b"unsaved letter")
    daemon = daemons(rig.settings()).start()
    daemon.cli("hold", "held", "--for", "1h", "--note", "rendering <3>")

    rig.stop_libvirtd()
    daemon.await_desktop("sleeper", power="unknown")
    rig.start_libvirtd()
    visit(daemon, sleeper, held)
    daemon.await_desktop("sleeper", power="asleep")

    daemon.kill()
    for file in daemon.state.glob("rouse.db*"):
        file.unlink()
    daemon.configure({"mode": "observe", "desktops": [{"match": "held"}]})
    daemon.start()
    assert daemon.desktop("held")["hold_note"] == "rendering <3>"
    assert daemon.desktop("sleeper")["power"] == "asleep"
    daemon.stop()

    assert daemon.cli("release", "--json").startswith('{"woken":1,"asleep":[]}\n')
    assert sleeper.read("/run/work") == b"unsaved letter"
    assert daemon.start().get("status")["paused"]


def test_a_truncated_or_unfinished_save_image_is_kept_and_never_silently_booted_past(rig, daemons):
    cut, unfinished = rig.boot("cut", "unfinished")
    daemon = daemons(rig.settings()).start()
    visit(daemon, cut, unfinished)
    for name in ["cut", "unfinished"]:
        daemon.await_desktop(name, power="asleep")
    os.truncate(rig.save_dir / "cut.save", 1 << 20)
    with open(rig.save_dir / "unfinished.save", "r+b") as image:
        image.write(b"LibvirtQemudPart")  # how an image begins until its save is done
    for name in ["cut", "unfinished"]:
        assert f"rouse recover {name}" in daemon.cli("wake", name, status=1)
        assert (rig.save_dir / f"{name}.save").stat().st_size >= 1 << 20
    assert daemon.alerts() == {("cut", "start-failing"), ("unfinished", "start-failing")}


def test_a_shutdown_is_opt_in_and_a_renamed_desktop_keeps_its_history(rig, daemons):
    [guest] = rig.boot("before")
    daemon = daemons(rig.settings({"policy": {"after_logoff": {"action": "shutdown"}}})).start()
    visit(daemon, guest)
    daemon.await_desktop("before", power="asleep")
    assert guest.state() == "shut off (shutdown)"
    guest.virsh("domrename", "after")
    assert len(daemon.await_desktop("after", power="asleep")["sessions"]) == 1
    daemon.post("desktops/after/wake")
    until(lambda: rig.virsh("domstate", "after") == "running")
    daemon.stop()
    assert sqlite3.connect(daemon.state / "rouse.db").execute(
        "SELECT name, user FROM sessions JOIN desktops ON id = desktop").fetchall() == [("after", "user1")]


def test_a_guest_that_an_admin_destroys_during_its_shutdown_is_left_off(rig, daemons):
    [guest] = rig.boot("desk")
    guest.write("/run/ignore-acpi", b"")
    daemon = daemons(rig.settings({"policy": {"after_logoff": {"action": "shutdown"}}})).start()
    visit(daemon, guest)
    until(lambda: any(text.startswith("Shutting down") for text in daemon.events("desk")))
    time.sleep(1)  # for the button to be pressed
    guest.virsh("destroy")
    daemon.await_desktop("desk", power="off", cause="stopped-by-other", asleep_since=None)


def test_a_guest_is_restored_ahead_of_the_logon_that_bamboo_forecasts(rig, daemons, tmp_path):
    def set_daemons_clock(moment):
        offset = round(moment.timestamp() - time.time())
        daemon.environment.update(LD_PRELOAD=FAKETIME, FAKETIME=f"{offset:+}", FAKETIME_DONT_FAKE_MONOTONIC="1",
                                  NO_FAKE_STAT="1")
        return offset

    [guest] = rig.boot("desk")
    guest.write("/run/work", b"unsaved letter")
    daemon = daemons(rig.settings({"policy": {"forecast": "bamboo"}}))
    today = datetime(2027, 3, 3, tzinfo=timezone.utc)
    days = [(today - timedelta(days=ago)).date() for ago in range(1, 85)]
    (tmp_path / "log.csv").write_text("desktop,user,logon,logoff\n" + "".join(
        f"desk,user1,{day} 20:{10 + day.day % 7},{day} 23:00\n" for day in days))
    set_daemons_clock(today + timedelta(hours=12))
    daemon.cli("import", tmp_path / "log.csv", "--timezone", "UTC")

    # At noon, in working hours, only a model would let it sleep.
    visit(daemon.start(), guest)
    assert "according to BAMBOO" in daemon.await_desktop("desk", power="asleep", cause="not-needed")["reason"]
    daemon.stop()
    offset = set_daemons_clock(today + timedelta(hours=20, minutes=8))
    daemon.start().await_desktop("desk", power="running", cause="forecast")
    assert re.fullmatch("Starting: a logon is likely .* according to BAMBOO.", daemon.events("desk", "action")[-1])
    assert guest.read("/run/work") == b"unsaved letter"
    assert abs(guest.clock_error() - abs(offset)) < 2
