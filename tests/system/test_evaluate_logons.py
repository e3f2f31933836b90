"""rouse generate and rouse evaluate logons."""
import csv
import io
import json

import pytest

SMALL_POOL = ("generate", "--users", 4, "--weeks", 8, "--timezone", "Europe/Amsterdam", "--from", "2026-02-16")
TEST_WEEKS = ("--timezone", "Europe/Amsterdam", "--from", "2026-03-23", "--to", "2026-04-06")


@pytest.fixture(scope="module")
def log(rouse, tmp_path_factory):
    path = tmp_path_factory.mktemp("pool") / "generated.csv"
    path.write_text(rouse(*SMALL_POOL).stdout)
    return path


def test_a_generated_log_is_labelled_so_and_depends_only_on_its_options(rouse, log):
    rows = list(csv.DictReader(io.StringIO(log.read_text())))
    assert {row["user"] for row in rows} == {f"generated-00{n}" for n in (1, 2, 3, 4)}
    assert {row["logon"][-6:] for row in rows} == {"+01:00", "+02:00"}
    assert rouse(*SMALL_POOL).stdout == log.read_text()
    assert rouse(*SMALL_POOL, "--seed", 2).stdout != log.read_text()


def test_all_six_methods_are_judged_on_the_same_slots_and_ranked_by_week(rouse, log):
    report = json.loads(rouse("evaluate", "logons", log, *TEST_WEEKS, "--json").stdout)
    methods = {method["name"]: method for method in report["methods"]}
    assert list(methods) == ["rnn-ids", "deepmiml", "soup", "mimlboost", "bamboo", "blend"]
    assert report["critical_difference"] == pytest.approx(2.576 * (6 * 7 / (6 * 2)) ** 0.5)
    slots = 4 * (14 * 48 - 2)  # the clocks go forward
    assert {method["all"]["slots"] for method in methods.values()} == {slots}
    for kind in ("after_idle", "all"):
        figures = [method[kind] for method in methods.values()]
        assert sum(one["csag_rank"] for one in figures) == sum(one["auc_rank"] for one in figures) == 21
        assert all(one["auc"] > 0.75 and len(one["weeks"]) == 2 for one in figures)
        assert all(one["csag"] * slots / 336 <= one["slots"] - one["in_use"] - 200 * one["missed"] for one in figures)
    assert methods["blend"]["after_idle"]["auc"] > 0.9


def test_the_table_shows_the_chosen_methods(rouse, log):
    text = rouse("evaluate", "logons", log, *TEST_WEEKS, "--model", "BAMBOO, soup").stdout
    assert "tested on 2026-03-23 to 2026-04-05" in text and "critical difference is 1.39" in text
    assert text.count("BAMBOO") == text.count("SOUP-style") == 2 and "RNN-IDS" not in text


@pytest.mark.parametrize("options, message", [
    (("--model", "bambo"), 'did you mean "bamboo"'),
    (("--cost-ratio", "0"), "--cost-ratio"),
    (("--from", "2026-02-19"), "needs a week of logons"),
    (("--from", "2030-01-01"), "the log runs from 2026-02-16"),
])
def test_a_comparison_that_cannot_be_made_is_refused(rouse, log, options, message):
    assert message in rouse("evaluate", "logons", log, "--timezone", "Europe/Amsterdam", *options, status=2).stderr


@pytest.mark.parametrize("options", [("--shape", "baltic"), ("--users", 0), ("--users", 10000, "--weeks", 500)])
def test_a_pool_that_cannot_be_generated_is_refused_before_any_output(rouse, options):
    done = rouse("generate", *options, status=2)
    assert options[0] in done.stderr and done.stdout == ""
