"""import, export, forget and backup, on a state folder."""
import json
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

LOGS = Path(__file__).resolve().parents[1] / "fixtures/logs"
HEADER = "desktop,user,logon,logoff\n"
EXPORTED = HEADER + """vdi-01,alice,2025-02-25T08:01:02Z,2025-02-25T12:00:00Z
vdi-01,alice,2025-02-25T13:00:00Z,2025-02-25T17:30:00Z
vdi-02,bob,2025-02-25T09:19:25Z,2025-02-25T16:00:00Z
"""


class State:
    def __init__(self, rouse, folder):
        self.rouse = rouse
        self.folder = folder

    def run(self, *arguments, **options):
        return self.rouse(*arguments, "--state", self.folder, **options)

    def take(self, text, *arguments, **options):
        return self.run("import", "/dev/stdin", "--timezone", "UTC", *arguments, input=text, **options)

    def export(self, *arguments):
        return self.run("export", *arguments).stdout

    def connect(self):
        return closing(sqlite3.connect(self.folder / "rouse.db", isolation_level=None))

    def sql(self, query):
        with self.connect() as database:
            return database.execute(query).fetchall()

    def dump(self):
        with self.connect() as database:
            return list(database.iterdump())


@pytest.fixture
def empty(rouse, tmp_path):
    return State(rouse, tmp_path / "empty")


@pytest.fixture
def state(rouse, tmp_path):
    filled = State(rouse, tmp_path / "state")
    filled.run("import", LOGS / "sessions.csv", "--timezone", "UTC")
    return filled


def slots(first, beyond):
    return (1 << beyond) - (1 << first)


def test_importing_twice_changes_nothing(state):
    before = state.dump()
    assert "Imported 0 sessions; 3 already" in state.take(EXPORTED).stdout
    assert state.dump() == before
    assert state.export() == EXPORTED
    assert state.sql("SELECT * FROM flags") == [("history_version", 1)]


def test_only_the_time_that_the_log_covers_is_observed(state):
    assert state.sql("SELECT observed, logged_on FROM slots ORDER BY desktop") == [
        (slots(17, 35), slots(16, 24) | slots(26, 35)), (slots(19, 35), slots(18, 32))]


def test_a_bad_row_or_a_failed_write_imports_nothing(state):
    rows = HEADER + "new-1,carol,2025-03-01 08:00,2025-03-01 09:00\nnew-2,dave,2025-03-01 08:00,"
    state.sql("CREATE TRIGGER full BEFORE INSERT ON sessions WHEN new.user = 'dave' "
              "BEGIN SELECT raise(FAIL, 'no room'); END")
    before = state.dump()
    assert "/dev/stdin:3: \"later\"" in state.take(rows + "later", status=2).stderr
    assert "no room" in state.take(rows, status=1).stderr
    assert state.dump() == before


def test_an_import_prefers_the_hosts_desktop_and_names_the_others(state):
    state.sql("INSERT INTO desktops (id, uuid, name) VALUES (7, 'u', 'VDI-01')")
    summary = json.loads(state.take(EXPORTED, "--json").stdout)
    assert summary["not_on_this_host"] == ["vdi-02"]
    assert state.sql("SELECT count(*) FROM sessions WHERE desktop = 7") == [(2,)]
    assert "This host does not have 1 desktop: vdi-02." in state.take(EXPORTED).stdout


def test_a_later_log_closes_an_open_session_and_an_earlier_one_does_not_reopen_it(empty):
    earlier = HEADER + "d,a,2025-03-01 08:00,\ne,b,2025-03-01 08:00,2025-03-01 12:00\n"
    empty.take(earlier)
    empty.take(HEADER + "d,a,2025-03-01 08:00,2025-03-01 11:00\n")
    empty.take(earlier)
    assert "d,a,2025-03-01T08:00:00Z,2025-03-01T11:00:00Z" in empty.export()


GUESSED = HEADER + "d,a,2025-03-01 08:00,\ne,b,2025-03-20 08:00,2025-03-20 09:00\n"
HISTORY_OF_D = ["SELECT logon, logoff, ended_by FROM sessions JOIN desktops ON desktop = id WHERE name = 'd'",
                "SELECT day, observed, logged_on FROM slots JOIN desktops ON desktop = id WHERE name = 'd'"]


@pytest.mark.parametrize("better", [
    "d,a,2025-03-01 08:00,2025-03-01 17:00\n",
    "d,a,2025-03-01 08:00,\nd,a,2025-03-02 08:00,2025-03-02 17:00\n",
    "d,a,2025-03-01 08:00,unknown\nd,c,2025-03-02 08:00,2025-03-02 17:00\n",
])
@pytest.mark.parametrize("guess_first", [True, False])
def test_a_guessed_end_gives_way_to_a_better_log_in_either_order(rouse, empty, tmp_path, better, guess_first):
    alone = State(rouse, tmp_path / "alone")
    alone.take(HEADER + better)
    if guess_first:
        empty.take(GUESSED)
    assert ("Corrected the guessed end of 1" in empty.take(HEADER + better).stdout) == guess_first
    empty.take(GUESSED)
    assert [empty.sql(query) for query in HISTORY_OF_D] == [alone.sql(query) for query in HISTORY_OF_D]


def test_a_log_of_other_ways_in_does_not_cut_a_session_that_it_never_saw(empty):
    empty.take(HEADER + "d,a,2025-03-01 09:00,\ne,b,2025-03-01 16:00,2025-03-01 17:00\n")
    empty.take(HEADER + "d,a,2025-02-28 11:00,2025-02-28 11:05\nd,a,2025-03-01 11:00,2025-03-01 11:05\n")
    assert empty.sql("SELECT logoff - logon FROM sessions WHERE ended_by = 2") == [(8 * 3600,)]


def test_an_open_session_grows_with_its_log_and_a_repeated_import_leaves_it(empty):
    log = HEADER + "d,a,2025-03-01 07:59,2025-03-01 08:00\nd,a,2025-03-01 08:00,\n"
    log += "d,b,2025-03-01 09:00,2025-03-01 10:00\n"
    empty.take(log)
    log += "d,b,2025-03-01 11:00,2025-03-01 12:00\n"
    empty.take(log)
    assert empty.sql("SELECT logoff - logon FROM sessions WHERE ended_by = 2") == [(4 * 3600,)]
    before = empty.dump()
    empty.take(log)
    assert empty.dump() == before


def test_an_export_gives_no_logoff_that_was_not_seen(rouse, empty, tmp_path):
    empty.take(GUESSED + "e,c,2025-03-19 08:00,unknown\n")
    exported = empty.export()
    assert exported.splitlines()[1:3] == ["d,a,2025-03-01T08:00:00Z,", "e,c,2025-03-19T08:00:00Z,unknown"]
    moved = State(rouse, tmp_path / "moved")
    moved.take(exported)
    assert moved.dump() == empty.dump()


def test_a_desktop_has_one_history_in_any_letter_case_of_any_script(empty):
    empty.take(HEADER + "BÜRO-1,a,2025-03-01 08:00,2025-03-01 09:00\n")
    empty.take(HEADER + "büro-1,a,2025-03-02 08:00,2025-03-02 09:00\n")
    assert empty.sql("SELECT name FROM desktops") == [("BÜRO-1",)]
    assert len(empty.export("--desktop", "büro-1").splitlines()) == 3


def test_importing_again_gives_a_recreated_desktop_its_history(state):
    state.sql("UPDATE desktops SET uuid = 'deleted' WHERE name = 'vdi-01'")
    state.sql("INSERT INTO desktops (id, uuid, name) VALUES (7, 'recreated', 'vdi-01')")
    state.take(EXPORTED)
    assert state.sql("SELECT count(*) FROM sessions WHERE desktop = 7") == [(2,)]
    assert state.export() == EXPORTED


def test_sessions_in_the_future_or_past_retention_are_mentioned(empty):
    now = int(time.time())
    said = empty.take(HEADER + f"d,a,1000000000,1000000060\nd,a,{now - 60},{now + 9000}\n").stdout
    assert "Left out 1 session that would end in the future" in said
    assert "will delete 1 session older than retention.history" in said
    assert len(empty.export().splitlines()) == 2


def test_an_import_waits_for_another_writer(state):
    with state.connect() as daemon:
        daemon.execute("BEGIN IMMEDIATE")
        assert state.export() == EXPORTED
        with pytest.raises(subprocess.TimeoutExpired):
            state.take(HEADER + "d,a,2025-03-01 08:00,2025-03-01 11:00\n", timeout=0.5)
        daemon.execute("COMMIT")
        assert state.export() == EXPORTED
        assert "Imported 1 session" in state.take(HEADER + "d,a,2025-03-01 08:00,2025-03-01 11:00\n").stdout


def test_an_export_moves_history_unchanged_and_holds_no_formula(state, empty):
    state.sql("INSERT INTO desktops (id, name) VALUES (7, '=1+1')")
    state.sql("""INSERT INTO sessions VALUES (7, 1740470000, '', 1740470100, 1),
                 (7, 1740471000, '@sum(1)', 1740471000, 0), (7, 1740472000, 'a;-1,"b"', 1740472100, 1),
                 (1, 1740470470, 'CORP\\Alice', 1740484000, 0)""")
    exported = state.export()
    assert exported == HEADER + """'=1+1,,2025-02-25T07:53:20Z,2025-02-25T07:55:00Z
'=1+1,'@sum(1),2025-02-25T08:10:00Z,2025-02-25T08:10:00Z
'=1+1,"a;'-1,""b\"\"",2025-02-25T08:26:40Z,2025-02-25T08:28:20Z
""" + EXPORTED.removeprefix(HEADER)
    empty.take(exported)
    assert empty.export() == exported
    assert empty.sql("SELECT min(name) FROM desktops") == [("=1+1",)]


def test_one_desktop_can_be_exported(state):
    assert state.export("--desktop", "VDI-02").splitlines()[1:] == EXPORTED.splitlines()[3:]
    assert "no desktop \"vdi-9\"" in state.run("export", "--desktop", "vdi-9", status=2).stderr


def test_forget_leaves_no_trace_while_another_process_has_the_database_open(state):
    state.take("user,logon,logoff\n" + "".join(f"Alice,{t},{t + 60}\n" for t in range(1700000000, 1700900000, 900)))
    with state.connect() as daemon:
        daemon.execute("UPDATE desktops SET uuid = 'u' WHERE name = 'vdi-01'")
        daemon.execute("INSERT INTO sessions VALUES (1, 5, 'CORP\\ALICE', 6, 0), (1, 7, '', 8, 0)")
        daemon.execute("INSERT INTO models VALUES ('logons', 0, 'alice'), ('planner', 0, 'x'), ('host', 0, 'x')")
        said = json.loads(state.run("forget", "alice@corp.example", "--json").stdout)
        assert said == {"sessions": 1003, "nameless_sessions": 1, "desktops": 2}
        assert (state.folder / "rouse.db-wal").exists()
        # In another process: closing a file here would drop this one's locks on it.
        assert subprocess.run(["grep", "-rqi", "alice", state.folder]).returncode == 1
    assert state.export().splitlines()[1:] == EXPORTED.splitlines()[3:]
    assert state.sql("SELECT DISTINCT desktop FROM slots") == [(2,)]
    assert state.sql("SELECT name FROM desktops ORDER BY 1") == [("vdi-01",), ("vdi-02",)]
    assert state.sql("SELECT name FROM models") == [("host",)]
    assert state.sql("SELECT * FROM flags ORDER BY 1") == [("forget_version", 1), ("history_version", 3)]


def test_forgetting_a_visitor_leaves_the_desktop_as_it_was_before(state):
    before = state.sql("SELECT * FROM slots")
    state.take(HEADER + "vdi-01,admin,2025-02-25 12:10,2025-02-25 12:40\n")
    assert state.sql("SELECT * FROM slots") != before
    state.run("forget", "admin")
    assert state.sql("SELECT * FROM slots") == before
    assert "Nothing was erased" in state.run("forget", "admin").stdout


def test_forgetting_a_visitor_keeps_the_sessions_without_a_name(empty):
    empty.take(HEADER + "".join(f"d,,2025-03-0{day} 08:00,2025-03-0{day} 17:00\n" for day in (1, 2, 3)))
    before = [empty.sql(query) for query in HISTORY_OF_D]
    empty.take(HEADER + "d,helpdesk,2025-03-02 18:00,2025-03-02 18:10\n")
    assert "Kept 3 sessions without a name" in empty.run("forget", "helpdesk").stdout
    assert [empty.sql(query) for query in HISTORY_OF_D] == before


def test_forget_renames_a_desktop_that_bears_the_users_name(empty):
    empty.take("user,logon,logoff\nalice,2025-03-01 08:00,2025-03-01 17:00\n")
    empty.take(HEADER + "alice,admin,2025-03-02 08:00,2025-03-02 09:00\n")
    empty.run("forget", "alice")
    assert empty.export() == HEADER + "forgotten-1,admin,2025-03-02T08:00:00Z,2025-03-02T09:00:00Z\n"
    assert b"alice" not in (empty.folder / "rouse.db").read_bytes()


@pytest.fixture
def backup(state, tmp_path):
    state.sql("UPDATE sessions SET ended_by = 1 + desktop % 2")
    state.sql(f"UPDATE slots SET observed = observed & ~{slots(24, 26)}")
    file = tmp_path / "moving" / "backup.db"
    file.parent.mkdir()
    state.run("backup", file)
    return file


def test_a_backup_moves_how_sessions_ended_and_what_was_observed(state, empty, backup):
    before = backup.read_bytes()
    assert "(Rouse backup)" in empty.run("import", backup).stdout
    assert empty.dump() == state.dump()
    assert "Imported 0 sessions; 3 already" in empty.run("import", backup).stdout
    assert empty.dump() == state.dump()
    assert backup.read_bytes() == before and list(backup.parent.iterdir()) == [backup]


def test_chosen_desktops_can_be_imported(empty, backup):
    assert "no desktop \"vdi-9\"" in empty.run("import", backup, "--only", "vdi-9", status=2).stderr
    assert "--only chooses" in empty.run("import", backup, "--desktop", "vdi-02", status=2).stderr
    assert "by itself" in empty.run("import", backup, LOGS / "sessions.csv", status=2).stderr
    empty.run("import", backup, "--only", "VDI-02")
    assert empty.export().splitlines()[1:] == EXPORTED.splitlines()[3:]


def test_a_backup_does_not_pass_a_deleted_desktops_history_to_its_namesake(empty, backup):
    with closing(sqlite3.connect(backup, isolation_level=None)) as database:
        database.execute("UPDATE desktops SET name = 'vdi-02', uuid = id")
    empty.run("import", backup)
    assert empty.export().splitlines()[1:] == EXPORTED.splitlines()[3:]


@pytest.mark.parametrize("change, complaint", [
    ("PRAGMA user_version = 1000", "a newer Rouse"),
    ("DROP TABLE slots", "not a sound database of Rouse's"),
    ("UPDATE sessions SET ended_by = 9", "damaged"),
    ("UPDATE slots SET day = -1", "damaged"),
    ("DELETE FROM sessions", "holds no sessions"),
])
def test_a_backup_that_is_newer_or_unsound_is_refused(state, backup, change, complaint):
    with closing(sqlite3.connect(backup, isolation_level=None)) as database:
        database.execute(change)
    before = state.dump()
    assert complaint in state.run("import", backup, status=2).stderr
    assert state.dump() == before


def test_a_backup_that_was_cut_short_is_refused(empty, backup):
    backup.write_bytes(backup.read_bytes()[:10000])
    assert "not a sound database" in empty.run("import", backup, status=2).stderr


def test_a_backup_holds_what_is_only_in_the_log_and_restores(state, tmp_path):
    backup = tmp_path / "backup.db"
    with state.connect() as daemon:
        daemon.execute("INSERT INTO flags VALUES ('paused', 1)")
        state.run("backup", backup)
    before = state.dump()
    assert backup.stat().st_mode & 0o077 == 0
    assert "already exists" in state.run("backup", backup, status=2).stderr
    state.run("forget", "alice")
    for file in state.folder.glob("rouse.db*"):
        file.unlink()
    shutil.copy(backup, state.folder / "rouse.db")
    assert state.export() == EXPORTED
    assert state.dump() == before


def test_commands_that_need_a_history_do_not_make_one(empty):
    for arguments in (["export"], ["forget", "a"], ["backup", "b"]):
        assert "no such database" in empty.run(*arguments, status=2).stderr
    assert "ROLE=NAME" in empty.take(EXPORTED, "--columns", "user", status=2).stderr
    assert not empty.folder.exists()
