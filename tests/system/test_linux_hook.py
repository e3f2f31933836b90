"""The Linux guest hook against the real daemon, with a scripted loginctl. tests/package runs it on a real logind."""
import os
import socket
import subprocess

import pytest

from daemon import ROOT, hypervisor_with, until

HOOK = ROOT / "packaging/guest/linux/rouse-presence.py"
LOGINCTL = """#!/bin/sh
test -e "$0.sessions" || exit 1
if [ "$1" = list-sessions ]; then grep ^Id= "$0.sessions" | cut -d= -f2; else cat "$0.sessions"; fi
"""
XRDP = {"Name": "user1", "Class": "user", "State": "active", "Service": "xrdp-sesman", "Seat": ""}
GREETER = {**XRDP, "Name": "gdm", "Class": "greeter", "Service": "gdm-launch-environment", "Seat": "seat0"}
CONSOLE = {**XRDP, "Name": 'zoë "2"', "Service": "gdm-password", "Seat": "seat0"}
SERVICE_SSH = {**XRDP, "Name": "svc", "Service": "sshd"}  # of an account that the daemon ignores


class Desktop:
    def __init__(self, folder, daemon):
        self.folder, self.daemon, self.hook = folder, daemon, None
        self.rdp = socket.create_server(("127.0.0.1", 0))
        (folder / "loginctl").write_text(LOGINCTL)
        (folder / "loginctl").chmod(0o755)

    def start(self, sessions):
        if sessions is not None:
            (self.folder / "loginctl.sessions").write_text("\n".join(
                "".join(f"{key}={value}\n" for key, value in {"Id": index, **session}.items())
                for index, session in enumerate(sessions)))
        self.hook = subprocess.Popen([HOOK], env={
            "PATH": f"{self.folder}{os.pathsep}{os.defpath}", "ROUSE_URL": self.daemon.url,
            "ROUSE_RDP_PORT": str(self.rdp.getsockname()[1]),
            "ROUSE_TOKEN": self.daemon.cli("token", "--desktop", "desk")})

    def await_word(self, presence):
        """Returns the users that came with it."""
        return until(lambda: [source for source in self.daemon.desktop("desk")["sources"]
                              if (source["source"], source["presence"]) == ("guest", presence)])[0]["users"]


@pytest.fixture
def desktop(daemons, tmp_path):
    settings = {"hypervisor": {"uri": hypervisor_with(tmp_path, ["desk"])}, "presence": {"ignore_users": ["svc"]}}
    made = Desktop(tmp_path, daemons(settings).start())
    yield made
    made.hook.kill()
    made.hook.wait()
    made.rdp.close()


@pytest.mark.parametrize("sessions, presence, users", [
    ([], "logged-off", []), ([GREETER], "logged-off", []), (None, "unknown", []),
    ([XRDP, CONSOLE], "connected", ["user1", 'zoë "2"']), ([{**XRDP, "Service": "sshd"}], "connected", ["user1"]),
    ([{**XRDP, "Class": "background"}], "disconnected", ["user1"]),
    ([GREETER, {**CONSOLE, "State": "online"}], "disconnected", ['zoë "2"']),
    ([{**XRDP, "Service": "sshd", "State": "closing"}], "disconnected", ["user1"])])
def test_it_reports_what_logind_lists(desktop, sessions, presence, users):
    desktop.start(sessions)
    assert desktop.await_word(presence) == users


def test_an_xrdp_session_follows_its_connection_and_is_unknown_with_no_listener(desktop):
    desktop.start([XRDP])
    assert desktop.await_word("disconnected") == ["user1"]
    with socket.create_connection(desktop.rdp.getsockname()), desktop.rdp.accept()[0]:
        desktop.await_word("connected")
    desktop.await_word("disconnected")
    desktop.rdp.close()
    desktop.await_word("unknown")


@pytest.mark.parametrize("sessions", [[], [SERVICE_SSH], [SERVICE_SSH, {**XRDP, "State": "closing"}]])
def test_an_rdp_connection_that_no_session_explains_is_not_taken_for_nobody(desktop, sessions):
    with socket.create_connection(desktop.rdp.getsockname()), desktop.rdp.accept()[0]:
        desktop.start(sessions)
        desktop.await_word("unknown")


def test_another_rdp_server_may_share_a_graphical_session(desktop):
    with socket.create_connection(desktop.rdp.getsockname()), desktop.rdp.accept()[0]:
        desktop.start([{**CONSOLE, "Type": "wayland"}])
        assert desktop.await_word("connected") == [CONSOLE["Name"]]


def test_an_ignored_accounts_connection_keeps_no_disconnected_user_connected(desktop):
    desktop.start([XRDP, SERVICE_SSH])
    assert desktop.await_word("disconnected") == ["user1"]
    with socket.create_connection(desktop.rdp.getsockname()), desktop.rdp.accept()[0]:
        assert desktop.await_word("connected") == ["user1"]
    desktop.await_word("disconnected")
    desktop.rdp.close()  # user1 may now be connected by some other port
    desktop.await_word("connected")


def test_a_hook_that_is_stopped_takes_back_its_word(desktop):
    desktop.start([])
    desktop.await_word("logged-off")
    desktop.hook.terminate()
    desktop.await_word("unknown")


def test_it_sends_no_token_in_the_clear():
    done = subprocess.run([HOOK], env={"ROUSE_URL": "http://127.0.0.2:1", "ROUSE_TOKEN": "secret"}, text=True,
                          capture_output=True)
    assert done.returncode == 2 and "https://" in done.stderr
