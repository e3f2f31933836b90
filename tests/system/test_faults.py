"""The real binary under faults: each gives a clear message and a safe state, and none deletes data."""
import http.client
import os
import random
import resource
import sqlite3
import threading
import time
from contextlib import closing
from datetime import date, timedelta

import pytest

from daemon import ROOT, hypervisor_with, until

KILLS = int(os.environ.get("ROUSE_KILLS", 12))


def query(daemon, sql):
    with closing(sqlite3.connect(daemon.state / "rouse.db", timeout=30)) as database, database:
        return database.execute(sql).fetchall()


def is_training(daemon):
    tasks = f"/proc/{daemon.process.pid}/task"
    return any(open(f"{tasks}/{task}/children").read() for task in os.listdir(tasks))


def hold_until_it_dies(daemon, acknowledged):
    try:
        while True:
            daemon.post("desktops/vdi-001/hold", {"for": "1h", "note": str(acknowledged[-1] + 1)})
            acknowledged.append(acknowledged[-1] + 1)
    except (OSError, ValueError, http.client.HTTPException):
        return


def test_kills_at_random_moments_lose_no_acknowledged_write(daemons):
    chance = random.Random(1)
    demo = daemons(demo=["--desktops", 30])
    acknowledged, during_training = [0], 0
    for kill in range(KILLS):
        demo.start()
        assert int(demo.desktop("vdi-001")["hold_note"] or 0) in (acknowledged[-1], acknowledged[-1] + 1)
        writer = threading.Thread(target=hold_until_it_dies, args=(demo, acknowledged))
        writer.start()
        time.sleep(chance.uniform(0, 0.5))
        during_training += is_training(demo)
        demo.kill()
        writer.join()
        assert query(demo, "PRAGMA integrity_check") == [("ok",)]
        query(demo, "DELETE FROM models")  # so that it trains again
    print(f"{KILLS} kills, {during_training} during training, {acknowledged[-1]} acknowledged writes")
    assert during_training > 0 and acknowledged[-1] > 0


def test_kills_during_real_saves_leave_a_guest_that_wakes_intact(rig, daemons):
    chance = random.Random(1)
    [guest] = rig.boot("desk")
    guest.write("/run/work", b"unsaved letter")
    daemon = daemons(rig.settings({"policy": {"after_wake": "0s"}})).start()
    guest.log_on()
    daemon.await_desktop("desk", presence="connected")
    guest.log_off()
    for kill in range(max(2, KILLS // 10)):
        until(lambda: daemon.desktop("desk")["power"] == "stopping", timeout=240, pause=0.005)
        time.sleep(chance.uniform(0, 1.5))
        daemon.kill()
        time.sleep(chance.choice([0, 3]))
        daemon.start()
        daemon.cli("hold", "desk", "--for", "1h")
        daemon.cli("wake", "desk")
        assert guest.read("/run/work") == b"unsaved letter"
        assert daemon.alerts() == set()
        daemon.cli("hold", "desk", "--lift")


def test_a_second_daemon_on_the_same_state_is_refused(daemons):
    daemon = daemons().start()
    assert "another Rouse is already running" in daemon.cli("run", status=1)
    assert "observe" in daemon.cli("status")


def test_a_corrupt_or_newer_database_is_refused_and_left_as_it_is(daemons):
    daemon = daemons().start()
    daemon.stop()
    query(daemon, "PRAGMA user_version = 99")
    file = daemon.state / "rouse.db"
    newer = file.read_bytes()
    scrambled = newer[:60] + b"\0\0\0\2" + newer[64:4096] + b"\xff" * (len(newer) - 4096)  # all but the first page
    for content, advice in [(newer, "upgrade Rouse"), (b"not a database" * 500, "restore a backup"),
                            (scrambled, "restore a backup")]:
        file.write_bytes(content)
        message = daemon.cli("run", status=1)
        assert str(file) in message and advice in message
        assert file.read_bytes() == content


def test_a_corrupt_model_is_trained_again(daemons):
    demo = daemons(demo=["--desktops", 4]).start()
    until(lambda: "The logon models were trained." in demo.events())
    demo.stop()
    query(demo, "UPDATE models SET bytes = zeroblob(length(bytes))")
    demo.start()
    until(lambda: demo.events().count("The logon models were trained.") == 2)
    assert "is corrupt" in demo.log()


@pytest.mark.uninstrumented
def test_training_that_needs_more_than_its_memory_fails_with_an_alert(daemons, rouse, tmp_path):
    log = tmp_path / "log.csv"
    log.write_text(rouse("generate", "--users", 12, "--weeks", 8, "--from", date.today() - timedelta(weeks=8)).stdout)
    uri = hypervisor_with(tmp_path, [f"vdi-{number:03}" for number in range(1, 13)])
    daemon = daemons({"hypervisor": {"uri": uri}, "training": {"memory": "1MiB"}})
    daemon.cli("import", log)
    daemon.start()
    [alert] = until(lambda: daemon.get("status")["alerts"])
    assert alert["kind"] == "training-failed" and "raise training.memory" in alert["text"]
    assert "raise training.memory" in daemon.cli("train", status=1)
    daemon.reload({"training": {"memory": "64MiB"}})
    daemon.cli("train")
    until(lambda: daemon.alerts() == set())


def test_with_a_full_disk_nothing_is_stopped_wakes_are_served_and_writes_catch_up(daemons):
    demo = daemons(demo=[]).start()
    name = until(lambda: [one for one in demo.get("desktops")["desktops"] if one["cause"] == "not-needed"])[0]["name"]
    # Writes then fail as they do on a full disk.
    resource.prlimit(demo.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    status, answer = demo.call("POST", "desktops/vdi-012/hold", {"for": "1h", "note": "late"})
    assert status == 503 and "in force" in answer["error"]
    assert demo.post(f"desktops/{name}/wake?wait=30s")["power"] == "running"
    until(lambda: ("", "database-failing") in demo.alerts())
    resource.prlimit(demo.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    until(lambda: demo.alerts() == set())
    assert query(demo, "SELECT hold_note FROM desktops WHERE name = 'vdi-012'") == [("late",)]
    assert "Waking: someone asked for it." in demo.events(name)


def test_a_locked_database_delays_no_wake(daemons):
    demo = daemons(demo=[]).start()
    name = until(lambda: [one for one in demo.get("desktops")["desktops"] if one["cause"] == "not-needed"])[0]["name"]
    with closing(sqlite3.connect(demo.state / "rouse.db", timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert demo.post(f"desktops/{name}/wake?wait=5s")["power"] == "running"
        until(lambda: any("database is locked" in alert["text"] for alert in demo.get("status")["alerts"]))
    until(lambda: demo.alerts() == set())


def test_a_database_of_the_first_format_opens_whole(daemons, rouse):
    fixture = ROOT / "tests/fixtures/database/format-1"
    daemon = daemons({"hypervisor": {"uri": f"test://{fixture}/hypervisor.xml"}})
    daemon.state.mkdir()
    with closing(sqlite3.connect(daemon.state / "rouse.db")) as database:
        database.executescript((fixture / "rouse.sql").read_text())
    tables = [name for name, in query(daemon, "SELECT name FROM sqlite_schema WHERE type = 'table'")]
    before = {table: query(daemon, f"SELECT count(*) FROM {table}")[0][0] for table in tables}
    assert all(before.values())
    assert rouse("export", "--state", daemon.state).stdout == (fixture / "export.csv").read_text()
    assert before == {table: query(daemon, f"SELECT count(*) FROM {table}")[0][0] for table in tables}
    assert daemon.start().get("status")["paused"]
    assert "A hold of 365d was placed." in daemon.events("vdi-001")
