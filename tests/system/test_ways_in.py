"""Disconnects and wake on connect, on real guests."""
import json
import socket
import subprocess
import time

from daemon import free_port, until

MAC = "52:54:00:12:ab:01"


def open_viewer(port):
    """A VNC client that has finished its handshake, sharing the display."""
    viewer = socket.create_connection(("127.0.0.1", port), timeout=120)
    for expected, answer in [(12, b"RFB 003.008\n"), (2, b"\x01"), (4, b"\x01"), (24, b"")]:
        assert len(viewer.recv(expected, socket.MSG_WAITALL)) > 0
        viewer.sendall(answer)
    return viewer


def front_settings(rig, port, target, protocol, ways_in):
    front = {"listen": f"127.0.0.1:{port}", "target": f"127.0.0.1:{target}", "protocol": protocol}
    return rig.settings({"wake": {"via": ["front"], "allow": ["127.0.0.1"]},
                         "desktops": [{"match": "desk", "front": front, "presence": {"ways_in": ways_in}}]})


def say(port, words):
    with socket.create_connection(("127.0.0.1", port), timeout=120) as client:
        client.sendall(words + b"\n")
        return client.makefile("rb").readline().strip()


def test_after_the_viewer_leaves_it_is_saved_and_the_front_reaches_the_same_session(rig, daemons):
    [guest] = rig.boot("desk")
    guest.write("/run/work", b"unsaved letter")
    guest.log_on()
    port = free_port()
    daemon = daemons(front_settings(rig, port, guest.vnc_port, "vnc", ["viewer"])).start()
    with open_viewer(guest.vnc_port):
        until(lambda: "console viewer sees" in daemon.desktop("desk")["reason"])
        open_viewer(guest.vnc_port).close()  # an admin's look
        daemon.stop()
        daemon.start()  # which cannot have heard of this viewer
        time.sleep(5)
        assert daemon.desktop("desk")["cause"] == "in-use"
    daemon.await_desktop("desk", power="asleep", presence="disconnected")

    with open_viewer(port):
        assert guest.state() == "running (restored)"
        until(lambda: daemon.desktop("desk")["presence"] == "connected")
        assert say(guest.port, b"still") == b"still unsaved letter"
    until(lambda: daemon.get("savings")["cold_logons"] == 1)


def test_a_silent_connection_wakes_nothing_and_one_that_speaks_is_relayed(rig, daemons):
    [guest] = rig.boot("desk")
    guest.write("/run/work", b"unsaved letter")
    guest.log_on()
    port = free_port()
    daemon = daemons(front_settings(rig, port, guest.port, "tcp", ["front"])).start()
    assert say(port, b"one") == b"one unsaved letter"
    assert "front" not in daemon.desktop("desk")["reason"]  # too brief for a user
    with socket.create_connection(("127.0.0.1", port)) as user:
        user.sendall(b"hello\n")
        until(lambda: "front sees a user" in daemon.desktop("desk")["reason"])
    with socket.create_connection(("127.0.0.1", port)), socket.create_connection(("127.0.0.1", guest.vnc_port)):
        daemon.await_desktop("desk", power="asleep", presence="disconnected", timeout=30)
    with socket.create_connection(("127.0.0.1", port)):
        time.sleep(1)
    with socket.create_connection(("127.0.0.1", port), timeout=30, source_address=("127.0.0.2", 0)) as stranger:
        assert stranger.recv(1) == b""
    assert daemon.desktop("desk")["power"] == "asleep"
    assert say(port, b"two") == b"two unsaved letter"


def test_the_console_a_neighbours_token_and_a_dead_hook_get_nobody_saved(rig, daemons):
    working, hooked = rig.boot("working", "hooked")
    daemon = daemons(rig.settings()).start()
    working.log_on()
    daemon.await_desktop("working", presence="connected")
    open_viewer(working.vnc_port).close()

    token = daemon.cli("token", "--desktop", "hooked").strip()
    for path in ["desktops/working/presence", "desktops/working/wake", "desktops/hooked/hold"]:
        assert daemon.call("POST", path, {"presence": "disconnected"}, token)[0] == 403
    as_broker = {"presence": "logged-off", "source": "broker"}
    assert daemon.call("POST", "desktops/self/presence", as_broker, token)[0] == 403
    assert daemon.call("GET", "desktops", token=token)[0] == 403

    hooked.log_on()
    daemon.post("desktops/self/presence", {"presence": "connected", "users": ["user1"]}, token)
    until(lambda: all(source["proven"] for source in daemon.desktop("hooked")["sources"]))
    daemon.post("desktops/self/presence", {"presence": "disconnected", "users": ["user1"], "lease": "1s"}, token)
    hooked.log_off()
    time.sleep(6)
    assert "guest hook is not answering" in daemon.cli("why", "hooked")
    assert [working.state(), hooked.state()] == ["running (booted)"] * 2

    daemon.post("desktops/self/presence", {"presence": "disconnected", "users": ["user1"]}, token)
    daemon.await_desktop("hooked", power="asleep")


def test_a_magic_packet_wakes_it_after_a_warning_that_can_veto_the_stop(rig, daemons, tmp_path):
    [guest] = rig.boot("desk", devices=f"<interface type='user'><mac address='{MAC}'/><rom enabled='no'/></interface>")
    port = free_port(socket.SOCK_DGRAM)
    warning = ["sh", "-c", f'echo "$ROUSE_DESKTOP $ROUSE_ACTION" > {tmp_path}/warned; echo not now >&2; exit 1']
    daemon = daemons(rig.settings({
        "wake": {"via": ["wake-on-lan"], "lan_listen": [f"127.0.0.1:{port}"], "allow": ["127.0.0.0/8"]},
        "policy": {"before_stop": warning}})).start()
    guest.log_on()
    daemon.await_desktop("desk", presence="connected")
    guest.log_off()
    assert "figures" in daemon.await_desktop("desk", cause="activity-unknown")["reason"]
    [finding] = json.loads(daemon.cli("check", "--host", "--json", status=1))["host"]["desktops"]
    assert "policy.busy.network: none" in finding["saved"]["advice"]

    assert daemon.reload({"policy": {"busy": {"network": "none"}}})
    assert "not now" in daemon.await_desktop("desk", cause="stop-backing-off")["reason"]
    assert (tmp_path / "warned").read_text() == "desk save\n"
    daemon.stop()
    daemon.configure({"policy": {"before_stop": ["true"]}})
    daemon.start().await_desktop("desk", power="asleep")
    assert str(rig.save_dir) in daemon.cli("check", "--host")

    subprocess.run(["wakeonlan", "-i", "127.0.0.1", "-p", str(port), MAC.upper()], check=True)
    daemon.await_desktop("desk", power="running")
    assert guest.state() == "running (restored)"
