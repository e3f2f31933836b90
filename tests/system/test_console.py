"""`rouse console`, on real daemons, and on doubles where it takes a thousand or set figures."""
import time
from urllib.parse import quote

import pytest

from daemon import ROOT, Daemon, free_port, merged, until
from host_doubles import HostDoubles
from web import MARKUP, certificate, entry_for, fetch, sleeping_desktop, with_guests

GIB = 1 << 30


@pytest.fixture(scope="module")
def real_answers(tmp_path_factory):
    host = Daemon(tmp_path_factory.mktemp("host")).start()
    answers = {name: host.get(name) for name in ("status", "desktops", "forecast")}
    host.stop()
    return answers


@pytest.fixture
def doubles(real_answers, tmp_path):
    """Makes a set of endpoints that give a real daemon's answers, with some members changed."""
    made = []
    (tmp_path / "token").write_text("any\n")

    def make(**changes):
        made.append(HostDoubles({name: {**answer, **merged(answer, changes.get(name, {}))}
                                 for name, answer in real_answers.items()}))
        return made[-1]
    yield make
    for one in made:
        one.close()


def test_one_of_three_hosts_is_killed_shown_as_lost_and_comes_back(daemons, consoles, tmp_path):
    hosts = {name: daemons({**with_guests(tmp_path / name, [f"{name}-{n}" for n in range(count)]),
                            "http": {"listen": f"127.0.0.1:{free_port()}"}}).start()
             for name, count in (("a", 1), ("b", 2), ("c", 4))}
    console = consoles([entry_for(host, name) for name, host in hosts.items()])
    until(lambda: console.get("status")["desktops"]["total"] == 7)

    hosts["b"].kill()
    lost = console.await_health(a="ok", b="unreachable", c="ok")["b"]
    assert "connect" in lost["trouble"] and lost["last_report"]["desktops"]["total"] == 2
    status = until(lambda: (status := console.get("status"))["hosts"]["unreachable"] == 1 and status)
    assert status["desktops"]["total"] == 5
    assert [(alert["host"], alert["kind"]) for alert in status["alerts"]] == [("b", "host-unreachable")]
    assert [desktop["health"] for desktop in console.get("desktops?q=b-")["desktops"]] == ["unreachable"] * 2
    assert [(host["name"], host["suitable"]) for host in console.get("placement")["hosts"]][-1] == ("b", False)
    assert len(console.get("discovery")) == 3
    assert console.call("POST", "hosts/b/desktops/b-0/wake")[0] == 502

    hosts["b"].start()
    console.await_health(b="ok")
    until(lambda: console.get("status")["desktops"]["total"] == 7 and not console.get("status")["alerts"])
    assert "b is unreachable" in console.log() and "b is back" in console.log()
    console.stop()
    assert not [host for host in hosts.values() if host.token("admin") in console.log() or host.alerts()]


def test_a_users_desktop_is_found_held_and_let_go(daemons, consoles, tmp_path):
    host = daemons(with_guests(tmp_path / "guests", ["a-1", "a-2", MARKUP])).start()
    for desktop, user in (("a-1", "Joanne"), ("a-2", "CORP\\Ann")):
        host.post(f"desktops/{desktop}/presence", {"presence": "connected", "user": user})
    console = consoles([entry_for(host, "rack/1")])
    found = until(lambda: (found := console.get("desktops?q=ANN&limit=1"))["matches"] and found)
    assert (found["matches"], [desktop["name"] for desktop in found["desktops"]]) == (2, ["a-2"])
    assert [(one["host"], one["name"]) for one in console.get("desktops?user=ann")["desktops"]] == [("rack/1", "a-2")]
    assert console.call("GET", "desktops?user=")[0] == 400 and console.get("desktops?user=CORP%5C")["matches"] == 0

    path = f"desktops/{quote(MARKUP, safe='')}"
    console.post(f"hosts/rack%2F1/{path}/hold?note=a%26b", {"for": "2h"})
    assert host.get(path)["hold_note"] == "a&b"
    assert console.call("DELETE", f"hosts/rack%2F1/{path}/hold")[1]["held_until"] is None
    assert console.call("POST", f"hosts/rack%2F1/{path}/hold", {"for": "soon"})[0] == 400
    for missing in ("rack%2F1/desktops/none", "rack%2F1/desktops/..",
                    "rack%2F1/desktops/..%2Fpause%3F", "x/desktops/a-1"):
        assert console.call("POST", f"hosts/{missing}/wake")[0] == 404
    assert not host.get("status")["paused"]


def test_a_wake_is_passed_on_only_with_the_hosts_admin_token(daemons, consoles):
    demo = daemons(demo=["--desktops", 24]).start()
    name = sleeping_desktop(demo)
    console = consoles([entry_for(demo, "demo", "read")])
    status, answer = console.call("POST", f"hosts/demo/desktops/{name}/wake")
    assert status == 502 and "admin token" in answer["error"]
    assert console.reload({"hosts": [entry_for(demo, "demo")]})
    assert console.post(f"hosts/demo/desktops/{name}/wake", {"wait": "2m"})["power"] == "running"


def test_tls_is_verified(daemons, consoles, tmp_path):
    ours, other = certificate(tmp_path, "ours"), certificate(tmp_path, "other", "127.0.0.2")
    good, unsigned, wrong_signer, misnamed = (daemons({"http": {"tls": tls}}).start() for tls in (ours,) * 3 + (other,))
    console = consoles([entry_for(good, "good", ca_file=ours["certificate"]), entry_for(unsigned, "unsigned"),
                        entry_for(wrong_signer, "wrong_signer", ca_file=other["certificate"]),
                        entry_for(misnamed, "misnamed", ca_file=other["certificate"])], poll="1m")
    hosts = console.await_health(good="ok", unsigned="unreachable", wrong_signer="unreachable", misnamed="unreachable")
    assert all("certificate" in host["trouble"] for name, host in hosts.items() if name != "good")


def test_a_replaced_token_is_a_stated_trouble_until_its_copy_is_replaced_too(daemons, consoles, tmp_path):
    host, copy = daemons().start(), tmp_path / "copy.token"
    copy.write_text(host.token("read"))
    console = consoles([entry_for(host, "a", token_file=str(copy))])
    console.await_health(a="ok")
    token = host.post("tokens/read", {"rotate": True})["token"]
    assert "token is not known" in console.await_health(a="unreachable")["a"]["trouble"]
    copy.write_text(token + "\r\n")
    console.await_health(a="ok")


def test_a_host_is_stale_after_a_missed_poll_or_without_its_hypervisor(doubles, consoles, tmp_path):
    alert = {"kind": "hypervisor-unreachable", "since": "2027-01-04T07:30:00Z", "desktop": "", "text": "No answer."}
    blind, flaky = doubles(status={"alerts": [alert]}), doubles()
    console = consoles([{"name": "blind", "url": blind.add()}, {"name": "flaky", "url": flaky.add()}],
                       token_file=str(tmp_path / "token"), poll="1m")
    console.await_health(blind="stale", flaky="ok")
    flaky.answer_with({"status": b"<html>"})
    assert console.reload()
    assert "not JSON" in console.await_health(flaky="stale")["flaky"]["trouble"]
    status = until(lambda: (status := console.get("status"))["hosts"]["stale"] == 2 and status)
    assert status["desktops"]["total"] == 2 and status["alerts"] == [{**alert, "host": "blind"}]


def test_what_is_not_rouse_is_told_apart_and_harms_nothing(doubles, consoles, tmp_path):
    bodies = {"list": b"[]", "deep": b"[" * 99999, "huge": b" " * (9 << 20), "wrong": b'{"desktops": 3}'}
    hosts = [{"name": "good", "url": doubles().add()}]
    for name, body in bodies.items():
        double = doubles()
        double.answer_with({"desktops": body})
        hosts.append({"name": name, "url": double.add()})
    console = consoles(hosts, token_file=str(tmp_path / "token"), poll="1m")
    hosts = console.await_health(good="ok", **dict.fromkeys(bodies, "unreachable"))
    assert "limit" in hosts["huge"]["trouble"] and '"desktops" is missing or' in hosts["wrong"]["trouble"]


def test_a_hundred_hanging_hosts_hold_up_none_of_nine_hundred_others(doubles, consoles, tmp_path):
    fleet = doubles()
    console = consoles([fleet.add(hangs=index % 10 == 0) for index in range(1000)],
                       token_file=str(tmp_path / "token"), poll="1m")
    health = until(lambda: (health := console.get("status")["hosts"])["ok"] == 900 and health, pause=0.2)
    assert health["waiting"] == 100
    assert console.reload()
    until(lambda: fleet.unchanged == 2700)
    assert (fleet.connections, fleet.bodies_sent) == (900, 2700)


def test_a_host_that_hangs_is_given_up_at_the_timeout(doubles, consoles, tmp_path):
    console = consoles([{"name": "a", "url": doubles().add(hangs=True)}], token_file=str(tmp_path / "token"),
                       timeout="200ms")
    assert "timed out" in console.await_health(a="unreachable")["a"]["trouble"]


def test_hosts_are_ranked_by_state_and_by_the_memory_left_at_their_forecast_peak(
        doubles, consoles, real_answers, tmp_path):
    def host(name, state, free_gib, peak=None, paused=False):
        """Two desktops run and ten of 4 GiB sleep. The peak comes in six hours."""
        sleeper = {**real_answers["desktops"]["desktops"][0], "power": "asleep", "memory_bytes": 4 * GIB}
        slots = [{"time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 3600 * hours)),
                  "sessions": sessions} for hours, sessions in ((0, 1), (6, peak)) if peak is not None]
        status = {"paused": paused, "desktops": {"total": 12, "running": 2, "asleep": 10},
                  "host": {"state": state, "memory_available_bytes": free_gib * GIB}}
        double = doubles(status=status, desktops={"desktops": [sleeper] * 10}, forecast={"slots": slots})
        return {"name": name, "url": double.add()}

    def ranking(query):
        return [(one["name"], one["suitable"], one["headroom_bytes"] / GIB)
                for one in console.get(f"placement?{query}")["hosts"]]

    hosts = [host("paused", "light", 500, 0, paused=True), host("overloaded", "overloaded", 400, 0),
             host("busy", "busy", 300, 0), host("rush", "light", 44, 12), host("quiet", "light", 30, 3),
             host("unforecast", "light", 50)]
    console = consoles(hosts, token_file=str(tmp_path / "token"))
    console.await_health(**{one["name"]: "ok" for one in hosts})
    assert ranking("memory=8GiB") == [("quiet", True, 18), ("unforecast", True, 2), ("busy", True, 292),
                                      ("overloaded", True, 392), ("paused", False, 492), ("rush", False, -4)]
    assert ranking("memory=8GiB&for=1h")[:2] == [("rush", True, 36), ("quiet", True, 22)]


def test_savings_are_summed_by_mode_and_the_ready_rate_is_weighted_by_logons(doubles, consoles, tmp_path):
    urls = [doubles(status={"mode": mode, "savings": {"hours_saved": hours, "logons": logons, "cold_logons": 5}}).add()
            for mode, hours, logons in (("enforce", 1, 10), ("enforce", 2, 90), ("observe", 40, 50))]
    console = consoles(urls, token_file=str(tmp_path / "token"))
    status = until(lambda: (status := console.get("status"))["hosts"]["ok"] == 3 and status)
    assert (status["savings"]["hours_saved"], status["savings"]["ready_rate"]) == (3, 0.9)
    assert status["hypothetical_savings"]["hours_saved"] == 40


def test_a_reload_takes_new_hosts_and_keeps_the_old_ones_after_a_mistake(daemons, consoles, tmp_path):
    tls = certificate(tmp_path)
    console = consoles([], http={"tls": tls})
    assert console.reload({"hosts": [entry_for(daemons().start(), "a")]})
    assert not console.reload({"hosts": [], "poll": "never"})
    hosts = fetch(console, "/api/v1/hosts", console.token("read"), ca_file=tls["certificate"]).json()["hosts"]
    assert [host["name"] for host in hosts] == ["a"]


@pytest.mark.parametrize("text, line, cause", [
    ("hosts:\n  - http://192.0.2.1:9747", 3, "in the clear"),
    ("hosts:\n  - http://localhost.example.org", 3, "in the clear"),
    ("hosts:\n  - rack-1:9747", 3, "expected a URL"),
    ("hosts:\n  - https://user:secret@a.example.org", 3, "no password"),
    ("hosts:\n  - https://a.example.org\n  - HTTPS://A.example.org/", 4, "listed twice"),
    ("hosts:\n  - {name: a, url: 'https://a.example.org'}\n  - {name: a, url: 'https://b.example.org'}", 4, "named"),
    ("hosts:\n  - name: a", 3, "needs its url"),
    ("hosts:\n  - url: https://a.example.org\n    token_file: missing", 4, "No such file"),
    ("hosts:\n  - url: https://a.example.org\n    token_file: console.yaml", 4, "only the token"),
    ("ca_file: token", 2, "no PEM certificate"),
    ("pol: 5s", 2, 'did you mean "poll"'),
    ("http:\n  listen: 0.0.0.0:9748", 3, "by_proxy"),
])
def test_bad_settings_are_refused_with_their_line(rouse, tmp_path, text, line, cause):
    (tmp_path / "token").write_text("any")
    (tmp_path / "console.yaml").write_text(f"token_file: token\n{text}\n")
    error = rouse("console", "--check", "--config", tmp_path / "console.yaml", status=2).stderr
    assert f"console.yaml:{line}:" in error and cause in error and "secret" not in error


def test_the_packaged_settings_are_valid(rouse):
    assert "0 hosts" in rouse("console", "--check", "--config", ROOT / "packaging/console.yaml").stdout
