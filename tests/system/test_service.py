"""The daemon as a service: the demo, signals, notifications and the webhook."""
import http.server
import json
import socket
import stat
import threading

from daemon import free_port, hypervisor_with, until


def test_the_demo_decides_by_a_trained_bamboo_and_trains_an_mlrnn_on_its_own_samples(daemons):
    demo = daemons(demo=[]).start()
    until(lambda: any("BAMBOO" in desktop["reason"] for desktop in demo.get("desktops")["desktops"]))
    assert demo.url in demo.log() and "generated" in demo.log()
    sleeper = until(lambda: [one for one in demo.get("desktops")["desktops"] if one["power"] == "asleep"])[0]
    assert "On: " in demo.cli("wake", sleeper["name"].upper())
    until(lambda: "by MLRNN" in demo.get("host")["summary"], timeout=120, pause=0.5)
    demo.stop()


def test_the_demo_stays_out_of_a_real_state_folder(daemons, rouse):
    daemon = daemons().start()
    daemon.stop()
    assert "real history" in rouse("demo", "--state", daemon.state, status=2).stderr


def test_a_reload_applies_all_of_a_good_file_and_none_of_a_bad_one(daemons, tmp_path):
    daemon = daemons({"hypervisor": {"uri": hypervisor_with(tmp_path, ["a", "b"])}}).start()
    assert daemon.reload({"desktops": ["a"]})
    assert not daemon.reload({"desktops": ["b"], "policy": {"redy": "95%"}})
    assert f'{daemon.config}:' in daemon.cli("status") and 'did you mean "ready"?' in daemon.log()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        front = {"listen": "127.0.0.1:%d" % taken.getsockname()[1], "target": "127.0.0.1:1", "protocol": "rdp"}
        desktops = [{"match": "b", "front": front}]
        assert not daemon.reload({"policy": None, "wake": {"allow": "::1"}, "desktops": desktops})
    assert [desktop["name"] for desktop in daemon.get("desktops")["desktops"]] == ["a"]
    assert "do not select" in daemon.cli("why", "b", status=2)
    assert daemon.reload({"desktops": ["b"]})
    assert daemon.alerts() == set()


def test_it_tells_the_service_manager_and_keeps_its_files_private(daemons, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0{tmp_path.name}-{free_port()}")
        manager.settimeout(30)
        environment = {"NOTIFY_SOCKET": "@" + manager.getsockname()[1:].decode(), "WATCHDOG_USEC": "200000",
                       "JOURNAL_STREAM": "1:2"}
        daemon = daemons(environment=environment).start()
        assert manager.recv(999).startswith(b"READY=1\nSTATUS=observe mode, 1 of 1 guests selected")
        assert [manager.recv(999), manager.recv(999)] == [b"WATCHDOG=1"] * 2
        for file in [daemon.state, *daemon.state.iterdir()]:
            assert stat.S_IMODE(file.stat().st_mode) & 0o077 == 0
        daemon.process.terminate()
        until(lambda: manager.recv(999) == b"STOPPING=1", pause=0)
    assert daemon.process.wait(30) == 0
    assert "<6>Rouse " in daemon.log() and daemon.token("admin") not in daemon.log()
    assert "no daemon is running" in daemon.cli("status", status=1)


def test_the_webhook_gets_each_alert_in_the_end(daemons):
    received = []

    class Receiver(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(503 if len(received) == 1 else 204)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        daemon = daemons({"webhook": {"url": f"http://127.0.0.1:{server.server_port}/hook"}}).start()
        assert not daemon.reload({"mode": "enforce"})
        assert daemon.reload({"mode": "observe"})
        until(lambda: len(received) == 3)
        server.shutdown()
    assert [event["kind"] for event in received] == ["alert", "alert", "resolved"]
    assert received[0] == received[1]
