"""`rouse replay` on a generated log."""
import csv
import json
import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

ZONE = ZoneInfo("Europe/Amsterdam")
# Daylight saving begins on 29 March.
PERIOD = ["--from", "2026-03-26", "--to", "2026-04-01", "--timezone", ZONE.key]
START, END = (datetime(2026, *day, tzinfo=ZONE).timestamp() for day in [(3, 26), (4, 1)])


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    chance = random.Random(1)
    path = tmp_path_factory.mktemp("replay") / "log.csv"
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["user", "logon", "logoff"])
        for number, user in enumerate(["u1", "u2", "u3", "u4", "u5", "comma, and \"quote\""]):
            for day in range(25):
                time = datetime(2026, 3, 9, 6) + timedelta(days=day, minutes=30 * number)
                while time.hour < 17 and chance.random() < (0.85 if time.weekday() < 5 else 0.1):
                    logon = time + timedelta(seconds=chance.randrange(60, 5400))
                    time = logon + timedelta(seconds=chance.randrange(60, 4 * 3600))
                    rows.writerow([user, logon.isoformat(), time.isoformat()])
    return path


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("policy, boot", [("blend", 120), ("bamboo", 900), ("usual-time", 30), ("oracle", 120)])
def test_the_figures_can_be_recomputed_from_the_timeline_and_the_log(rouse, log, tmp_path, policy, boot):
    timeline = tmp_path / "timeline.csv"
    figures = json.loads(rouse("replay", log, *PERIOD, "--policy", policy, "--boot", f"{boot}s", "--json",
                               "--timeline", timeline).stdout)
    sessions = [(row["user"], *(datetime.fromisoformat(row[key]).replace(tzinfo=ZONE).timestamp()
                                for key in ["logon", "logoff"])) for row in read_rows(log)]
    offs = [(row["desktop"], *(datetime.fromisoformat(row[key]).timestamp() for key in ["off", "on"]), row["cause"])
            for row in read_rows(timeline)]
    logons = [(user, logon) for user, logon, _ in sessions if START <= logon < END]
    idle = 6 * (END - START) - sum(max(0, min(logoff, END) - max(logon, START)) for _, logon, logoff in sessions)

    assert figures["desktops"] == 6
    assert figures["logons"] == len(logons)
    assert figures["power_offs"] == len(offs) > 20
    assert figures["cold_logons"] == sum(any(desktop == user and off <= logon < on + boot
                                             for desktop, off, on, _ in offs) for user, logon in logons)
    assert figures["idle_hours"] == pytest.approx(idle / 3600)
    assert figures["idle_hours_on"] == pytest.approx((idle - sum(on - off for _, off, on, _ in offs)) / 3600)
    for desktop, off, on, cause in offs:
        assert not any(user == desktop and logon < on and logoff > off for user, logon, logoff in sessions)
        assert (cause == "demand") == ((desktop, on) in logons)
        assert (cause == "end") == (on == END)


def test_compare_shows_every_policy_at_the_same_ready_rate(rouse, log):
    rows = json.loads(rouse("replay", log, *PERIOD, "--compare", "--ready", "90%", "--json").stdout)["comparison"]
    by_name = {row["policy"]: row for row in rows}
    assert list(by_name) == ["always-on", "timeout", "schedule", "usual-time", "history", "bamboo", "hazard", "blend",
                             "oracle"]
    assert by_name["always-on"]["idle_time_left_on"] == 1
    assert by_name["oracle"]["cold_logons"] == 0
    assert by_name["schedule"]["ready_rate"] >= 0.9
    assert (by_name["oracle"]["idle_time_left_on"] < by_name["blend"]["idle_time_left_on_at_ready"]
            < by_name["timeout"]["idle_time_left_on_at_ready"])


def test_without_dates_it_says_which_it_chose_and_what_it_assumes(rouse, log):
    text = rouse("replay", log, "--timezone", ZONE.key, "--policy", "timeout").stdout
    assert "from 2026-03-21 up to 2026-04-02 (Europe/Amsterdam)" in text
    assert "never busy" in text and "not paced" in text
    assert "Worst served" in text


def test_a_settings_file_gives_its_calendar_and_overrides(rouse, log, tmp_path):
    settings = tmp_path / "rouse.yaml"
    settings.write_text("timezone: Europe/Amsterdam\npolicy: {forecast: schedule}\n"
                        "desktops:\n  - match: u1\n    policy: {forecast: always-on}\n")
    figures = json.loads(rouse("replay", log, "--config", settings, "--json").stdout)
    stops = {desktop["name"]: desktop["power_offs"] for desktop in figures["by_desktop"]}
    assert (figures["policy"], figures["timezone"]) == ("schedule", ZONE.key)
    assert stops["u1"] == 0 < stops["u2"]


@pytest.mark.parametrize("arguments, complaint", [
    (["--policy", "hazzard"], "hazard"),
    (["--ready", "20%"], "--ready"),
    (["--boot", "2"], "--boot"),
    (["--from", "2030-01-01"], "the log runs from 2026-03-09"),
    (["--from", "2026-03-20", "--to", "2026-03-20"], "--to must be a later day"),
    (["--timeline", "no-such-folder/timeline.csv"], "cannot write"),
])
def test_bad_arguments_are_refused_with_their_cause(rouse, log, arguments, complaint):
    assert complaint in rouse("replay", log, *arguments, status=2).stderr


def test_the_timeline_never_overwrites_the_log(rouse, log):
    before = log.read_text()
    assert "is the log itself" in rouse("replay", log, "--timeline", log, status=2).stderr
    assert log.read_text() == before


@pytest.mark.parametrize("option, text", [("--map", "user,desktop\nu1,d\n"), ("--config", "mode: observe\n"),
                                          ("--timeline", "kept")])
def test_the_report_never_overwrites_another_file_of_the_command(rouse, log, tmp_path, option, text):
    file = tmp_path / "file"
    file.write_text(text)
    assert f"--report: {file} is the" in rouse("replay", log, option, file, "--report", file, status=2).stderr
    assert file.read_text() == text


def test_time_that_the_log_does_not_cover_is_stated(rouse, tmp_path):
    early, late = tmp_path / "early.csv", tmp_path / "late.csv"
    early.write_text("user,logon,logoff\na,2026-03-02 08:00,2026-03-02 12:00\n")
    late.write_text("user,logon,logoff\nb,2026-03-02 08:00,\nb,2026-03-03 08:00,2026-03-04 00:00\n")
    figures = json.loads(rouse("replay", early, late, "--from", "2026-03-02", "--to", "2026-03-04", "--timezone", "UTC",
                               "--policy", "timeout", "--json").stdout)
    assert [desktop["power_offs"] for desktop in figures["by_desktop"]] == [1, 0]
    said = " ".join(figures["assumptions"])
    assert "stay on for the 24 idle hours" in said and "does not cover 36 of the idle hours" in said
