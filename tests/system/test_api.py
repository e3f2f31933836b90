"""The daemon's HTTP server: tokens, TLS, limits, caching and the journal's cursor."""
import resource
import ssl
from contextlib import ExitStack
from urllib.parse import quote

import pytest

from daemon import Daemon, until
from web import MARKUP, ODD_USER, PRINTED_USER, certificate, connect, fetch, with_guests


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    daemon = Daemon(folder, with_guests(folder, ["vdi-1", "vdi-2", MARKUP])).start()
    yield daemon
    daemon.kill()


def answer_to(host, request):
    with connect(host) as connection:
        connection.sendall(request)
        return connection.makefile("rb").read().decode()


def test_a_token_counts_only_whole_and_in_its_header(host):
    token = host.token("admin")
    for wrong in (token[:-1], token + "0", token.upper(), "é"):
        assert fetch(host, "/api/v1/status", wrong).status == 401
    assert fetch(host, f"/api/v1/status?token={token}").status == 401
    assert fetch(host, "/api/v1/status", headers={"Cookie": f"token={token}"}).headers["WWW-Authenticate"] == "Bearer"
    assert fetch(host, "/api/v1/status", headers={"authorization": f"bearer  {token} "}).status == 200


def test_a_desktops_token_speaks_only_for_it_and_learns_no_more_than_its_state(host):
    token = host.post("desktops/vdi-1/token")["token"]
    assert set(host.post("desktops/self/wake", token=token)) == {"name", "power", "presence"}
    refusals = [host.call("POST", f"desktops/{name}/wake", token=token) for name in ("vdi-2", "no-such")]
    assert refusals[0][0] == 403 and refusals[0] == refusals[1]
    assert host.call("POST", "desktops/self/presence", {"presence": "logged-off", "source": "broker"}, token)[0] == 403


def test_tokens_are_replaced_without_a_restart_kept_private_and_never_logged(daemons):
    daemon = daemons().start()
    seen = []
    for path in ("tokens/read", "desktops/test/token"):
        old, new = (daemon.post(path, {"rotate": rotate})["token"] for rotate in (False, True))
        assert [daemon.call("GET", "whoami", token=token)[0] for token in (old, new)] == [401, 200]
        seen += [old, new]
    old, typed = daemon.token("broker"), "typed-by-an-admin-0123456789"
    (daemon.state / "broker.token").write_text(typed + "\r\n")
    until(lambda: daemon.call("GET", "whoami", token=typed) == (200, {"role": "broker"}))
    assert daemon.call("GET", "whoami", token=old)[0] == 401
    assert all(file.stat().st_mode & 0o077 == 0 for file in daemon.state.rglob("*.token"))
    told = daemon.log() + "".join(daemon.events())
    assert not [token for token in (*seen, old, typed, daemon.token("admin")) if token in told]


def test_rotating_a_token_whose_file_was_deleted_ends_it_and_no_other(host):
    old, neighbour = (host.post(f"desktops/{name}/token")["token"] for name in ("vdi-1", "vdi-2"))
    (host.state / "desktop-tokens" / f"{host.desktop('vdi-1')['id']}.token").unlink()
    new = host.post("desktops/vdi-1/token", {"rotate": True})["token"]
    assert [host.call("GET", "whoami", token=token)[0] for token in (old, new, neighbour)] == [401, 200, 200]


@pytest.mark.parametrize("text", ["", "short", "\ufeffa-token-behind-a-byte-order-mark"])
def test_an_unfit_token_file_admits_nobody_and_is_warned_of_but_not_overwritten(daemons, text):
    daemon = daemons().start()
    old = daemon.token("read")
    (daemon.state / "read.token").write_text(text)
    until(lambda: daemon.call("GET", "status", token=old)[0] == 401)
    assert daemon.call("GET", "status", token=text.lstrip("\ufeff"))[0] == 401
    assert daemon.log().count("read.token admits nobody") == 1
    daemon.stop()
    assert daemon.start().token("read") == text


def test_tls_is_served_and_a_new_certificate_needs_only_a_reload(daemons, tmp_path):
    first, second = certificate(tmp_path, "first"), certificate(tmp_path, "second")
    daemon = daemons({"http": {"tls": first}}).start()
    assert fetch(daemon, "/api/v1/status", daemon.token("read"), ca_file=first["certificate"]).status == 200
    assert not daemon.reload({"http": {"tls": {"certificate": second["certificate"]}}})
    assert fetch(daemon, "/healthz", ca_file=first["certificate"]).status == 200
    assert daemon.reload({"http": {"tls": second}})
    assert fetch(daemon, "/healthz", ca_file=second["certificate"]).status == 200
    with pytest.raises(ssl.SSLCertVerificationError):
        fetch(daemon, "/healthz", ca_file=first["certificate"])


def test_listening_beyond_loopback_needs_tls_or_a_stated_proxy(daemons):
    daemon = daemons({"http": {"listen": "0.0.0.0:9747"}})
    assert "in the clear" in daemon.cli("check", status=2)
    daemon.configure({"http": {"tls": {"by_proxy": True}}})
    daemon.cli("check")


@pytest.mark.parametrize("request_bytes, status, cause", [
    (b"GET /healthz HTTP/1.1\r\nX: " + b"a" * 9000 + b"\r\n\r\n", 431, "8192 bytes"),
    (b"POST /api/v1/pause HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n", 413, "65536 bytes"),
    (b"POST /api/v1/pause HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" + (b"1000\r\n" + b"a" * 4096 + b"\r\n") * 17,
     413, "65536 bytes"),
    (b"\x16\x03\x01 hello\r\n\r\n", 400, "not an HTTP request"),
    (b"GET /%zz HTTP/1.0\r\n\r\n", 400, "malformed"),
    (b"GET /assets/..%2f..%2fadmin.token HTTP/1.0\r\n\r\n", 404, "no such file"),
], ids=["header", "length", "chunks", "garbage", "url", "asset"])
def test_a_bad_request_is_told_the_cause(host, request_bytes, status, cause):
    answer = answer_to(host, request_bytes)
    assert answer.startswith(f"HTTP/1.1 {status} ") and cause in answer


@pytest.mark.parametrize("body, cause", [
    ("[" * 5000, "JSON object"), ("for=8h", "JSON object"), ('{"for": "soon"}', "for: "),
    ('{"for": {"h": 8}}', "for: expected text"), ('{"for": "8h", "nite": ""}', 'did you mean "note"'), ("", "length"),
], ids=["nested", "form", "value", "object", "misspelt", "empty"])
def test_a_bad_body_is_refused_and_changes_nothing(host, body, cause):
    reply = fetch(host, "/api/v1/desktops/vdi-2/hold", host.token("admin"), "POST", body)
    assert reply.status == 400 and cause in reply.json()["error"]
    assert host.desktop("vdi-2")["held_until"] is None


def test_a_wrong_method_is_told_the_right_ones_and_head_has_no_body(host):
    reply = fetch(host, "/api/v1/desktops/vdi-1/hold", host.token("admin"))
    assert (reply.status, reply.headers["Allow"]) == (405, "POST, DELETE")
    answer = answer_to(host, b"HEAD /healthz HTTP/1.1\r\n\r\nGET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n")
    assert answer.count("200 OK") == 2 and answer.count('"status"') == 1


def test_slow_clients_make_way_for_others_and_are_dropped(host):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with ExitStack() as stack:
        slow = [stack.enter_context(connect(host)) for _ in range(1100)]
        slow[-1].sendall(b"GET /healthz HTTP/1.1\r\nX-Never-Ends: ")
        assert host.get("status")["mode"] == "observe"
        assert slow[0].recv(1) == slow[-1].recv(1) == b""


def test_an_etag_saves_the_body_until_something_changes(host):
    def listing(etag=""):
        return fetch(host, "/api/v1/desktops", host.token("read"), headers={"If-None-Match": etag})
    unchanged = until(lambda: (reply := listing(listing().headers["ETag"])).status == 304 and reply)
    assert unchanged.text == ""
    assert fetch(host, "/api/v1/desktops", headers={"If-None-Match": unchanged.headers["ETag"]}).status == 401
    host.post("desktops/vdi-1/hold", {"for": "1h", "note": "changed"})
    assert "changed" in listing(unchanged.headers["ETag"]).text


def test_following_the_cursor_gives_every_event_once_even_across_a_crash(daemons):
    daemon = daemons().start()
    followed, cursor = [], 0
    for turn in range(12):
        daemon.post("desktops/test/hold", {"for": "1h", "note": f"turn {turn}"})
        if turn == 6:
            daemon.kill()
            daemon.start()
        while (page := daemon.get(f"events?after={cursor}&limit=2"))["events"]:
            followed += page["events"]
            cursor = page["cursor"]
        assert page["cursor"] == cursor
    assert len(followed) > 12
    assert followed == daemon.get(f"events?after=0&limit={len(followed)}")["events"]


def test_odd_names_stay_text_in_json_metrics_logs_and_the_terminal(host):
    path = f"desktops/{quote(MARKUP, safe='')}"
    host.post(f"{path}/presence", {"presence": "connected", "user": ODD_USER})
    host.post(f"{path}/hold", {"for": "1h", "note": ODD_USER})
    desktop = host.get(path)
    assert (desktop["name"], desktop["user"], desktop["hold_note"]) == (MARKUP, PRINTED_USER, PRINTED_USER)
    metrics = fetch(host, "/metrics", host.token("read")).text
    assert 'desktop="' + MARKUP.replace("\\", "\\\\").replace('"', '\\"') + '"' in metrics
    assert "script" not in metrics
    told = host.cli("why", MARKUP)
    assert PRINTED_USER in told and MARKUP in host.log() and "\x1b" not in told + host.log()


def test_the_page_needs_no_token_and_may_load_only_its_own_files(host):
    page = fetch(host, "/")
    assert page.status == 200 and "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert fetch(host, "/assets/host.js").headers["Content-Type"].startswith("text/javascript")
