"""The command driver's own rules, on scripted commands. test_driver_contract.py runs it on virsh."""
import json

import pytest

from daemon import merged, until
from rig import QUICK_SETTINGS

GUEST = {"name": "desk", "power": "running", "memory_bytes": 1 << 30, "cpu_seconds": 1, "disk_bytes": 0,
         "network_bytes": "0", "disks": []}


class Cloud:
    """Its commands return at once, and leave their argument in a file. The test plays the rest."""

    def __init__(self, folder):
        self.folder = folder
        self.say("list", [GUEST])
        self.say("users", ["user1"])

    def say(self, name, value):
        (self.folder / "draft").write_text(value if isinstance(value, str) else json.dumps(value))
        (self.folder / "draft").replace(self.folder / name)

    def asked(self, action):
        return until(lambda: (self.folder / action).exists() and (self.folder / action).read_text())

    def settings(self, **commands):
        def note(action):
            return ["sh", "-c", 'printf %s "$1" > "$0"', str(self.folder / action), "--vm={id}"]
        usual = {"list": ["cat", str(self.folder / "list")], "presence": ["cat", str(self.folder / "users")],
                 "start": note("start"), "stop": note("stop"), "room": ["echo", "1TiB"]}
        return {**QUICK_SETTINGS, "hypervisor": {"driver": "command", "command": merged(usual, commands)}}

    def visit(self, daemon):
        daemon.await_desktop("desk", presence="connected")
        self.say("users", [])


@pytest.fixture
def cloud(tmp_path):
    return Cloud(tmp_path)


def test_an_action_ends_when_the_list_shows_it_and_an_id_stays_one_argument(cloud, daemons):
    guest = {**GUEST, "id": "a b; $(echo c) {mark}"}
    cloud.say("list", [guest])
    daemon = daemons(cloud.settings()).start()
    cloud.visit(daemon)
    assert cloud.asked("stop") == "--vm=" + guest["id"]
    assert daemon.desktop("desk")["power"] == "stopping"
    cloud.say("list", [{**guest, "power": "saved"}])
    daemon.await_desktop("desk", power="asleep")
    daemon.cli("wake", "desk", "--no-wait")
    cloud.asked("start")
    assert daemon.desktop("desk")["power"] == "starting"
    cloud.say("list", [guest])
    daemon.await_desktop("desk", power="running")


def test_a_stop_that_kept_no_state_is_reported(cloud, daemons):
    daemon = daemons(cloud.settings()).start()
    cloud.visit(daemon)
    cloud.asked("stop")
    cloud.say("list", [{**GUEST, "power": "stopped"}])
    until(lambda: any("does not call it saved" in text for text in daemon.events("desk")))


def test_a_start_that_says_it_booted_raises_an_alert(cloud, daemons):
    cloud.say("running", [GUEST])
    cloud.say("saved", [{**GUEST, "power": "saved"}])
    daemon = daemons(cloud.settings(stop=["mv", f"{cloud.folder}/saved", f"{cloud.folder}/list"],
                                    start=["sh", "-c", 'mv "$0/running" "$0/list"; echo booted', str(cloud.folder)]))
    cloud.visit(daemon.start())
    daemon.await_desktop("desk", power="asleep")
    daemon.cli("wake", "desk")
    assert ("desk", "saved-state-lost") in daemon.alerts()


def test_what_the_list_leaves_out_keeps_a_desktop_on(cloud, daemons):
    cases = [({"disks": None}, "cannot-save"), ({"disks": ["vol-1"]}, "cannot-save"),
             ({"job": "backup"}, "job-running"), ({"obstacle": "refused"}, "cannot-save"),
             ({"cpu_seconds": None}, "activity-unknown"), ({"network_bytes": None}, "activity-unknown")]
    guests = [{**GUEST, "name": f"desk{index or ''}", **change} for index, (change, _) in enumerate(cases)]
    cloud.say("list", guests)
    daemon = daemons(cloud.settings()).start()
    for guest in guests:
        daemon.await_desktop(guest["name"], presence="connected")
    cloud.visit(daemon)
    for guest, (_, cause) in zip(guests, cases):
        daemon.await_desktop(guest["name"], cause=cause)
    assert not (cloud.folder / "stop").exists()


@pytest.mark.parametrize("answer", ["", "user1", "{}", "null", '{"error": {"class": "GenericError"}}', "[1]"])
def test_presence_that_is_no_list_of_users_is_no_answer(cloud, daemons, answer):
    cloud.say("users", answer)
    assert "hypervisor.command.presence" in daemons(cloud.settings()).cli("check", "--host", status=1)


@pytest.mark.parametrize("listed, said", [
    ("", "expected JSON"), ("[" * 1000, "expected JSON"), ({}, "a JSON list"), ([GUEST, GUEST], "guest 2: an earlier"),
    ([{"name": "desk"}], "guest 1: it needs"), ([{**GUEST, "id": "--all"}], "does not start with -"),
    ([{**GUEST, "job": "bakup"}], "backup"), ([{**GUEST, "disks": "/a"}], "disks must be a list")],
    ids=range(8))
def test_a_bad_list_is_refused_whole(cloud, daemons, listed, said):
    cloud.say("list", listed)
    assert said in daemons(cloud.settings()).cli("check", "--host", status=1)


@pytest.mark.parametrize("command, said", [
    (["sleep", "600"], "did not finish within 1s"), (["no-such-program"], "cannot run"),
    (["sh", "-c", "echo []; echo denied >&2; exit 3"], "exit status 3. denied")])
def test_a_command_that_hangs_or_fails_is_named(cloud, daemons, command, said):
    answer = daemons(cloud.settings(list=command, query_timeout="1s")).cli("check", "--host", status=1)
    assert "hypervisor.command.list" in answer and said in answer


@pytest.mark.parametrize("change, said", [
    ({"start": None}, "command.start"), ({"room": None}, "save_dir or command.room"),
    ({"start": "virsh start {id}"}, "give a list"), ({"start": ["virsh", {"id": None}]}, "in quotes")])
def test_unfit_settings_are_refused(cloud, daemons, change, said):
    assert said in daemons(cloud.settings(**change)).cli("check", status=2)
