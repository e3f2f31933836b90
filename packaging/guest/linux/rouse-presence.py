#!/usr/bin/python3
"""Tells Rouse whether anyone is connected to this desktop. rouse-presence.service runs it, and gives its settings."""
import json
import os
import signal
import ssl
import subprocess
import sys
import time
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import Dict, List, NamedTuple, Optional, Set, Tuple
from urllib.parse import urlsplit

HEARTBEAT_S = 30
RETRY_S = 3
LEASE = "3m"
ESTABLISHED, LISTENING = "01", "0A"  # as /proc/net/tcp writes them

Session = Dict[str, str]


class Report(NamedTuple):
    presence: str
    users: List[str]
    connected_users: Optional[List[str]] = None  # only with "connected"


UNKNOWN = Report("unknown", [])


def loginctl(*arguments: str) -> str:
    return subprocess.check_output(["loginctl", *arguments], encoding="utf-8", errors="replace", timeout=10)


def is_xrdp(session: Session) -> bool:
    return session.get("Service", "").startswith("xrdp")


def has_screen(session: Session) -> bool:
    """Other RDP servers than xrdp share a graphical session."""
    return is_xrdp(session) or session.get("Type") in ("x11", "wayland")


def user_sessions() -> List[Session]:
    ids = [line.split()[0] for line in loginctl("list-sessions", "--no-legend").splitlines() if line.strip()]
    blocks = loginctl("show-session", *ids).split("\n\n") if ids else []
    sessions = [dict(line.partition("=")[::2] for line in block.splitlines()) for block in blocks if block.strip()]
    return [session for session in sessions if session["Class"].startswith("user") or is_xrdp(session)]


def socket_states(port: int) -> Set[str]:
    tables = [table for table in (Path("/proc/net/tcp"), Path("/proc/net/tcp6")) if table.exists()]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return {row[3] for row in rows if row[1].endswith(f":{port:04X}")} & {ESTABLISHED, LISTENING}


def presence_of(session: Session, rdp: Set[str]) -> str:
    if session["State"] == "closing":  # logged off, but its programs run on
        return "disconnected"
    if is_xrdp(session):  # logind calls it active with or without a client
        return "connected" if ESTABLISHED in rdp else "disconnected" if LISTENING in rdp else "unknown"
    if session.get("Seat") and session["State"] == "online":  # the screen shows another session
        return "disconnected"
    return "connected"


def look(rdp: Set[str]) -> Report:
    try:
        sessions = user_sessions()
        found = {presence_of(session, rdp) for session in sessions}
        if ESTABLISHED in rdp and not any(has_screen(one) and presence_of(one, rdp) == "connected" for one in sessions):
            # A user whose session logind was never told of. "Connected" would be put down to the users that it lists,
            # and the host may ignore those.
            found = {"unknown"}
        presence = next((one for one in ("connected", "unknown", "disconnected") if one in found), "logged-off")
        # One who may be connected is among them, or an ignored account's session would hide that.
        connected = {session["Name"] for session in sessions if presence_of(session, rdp) != "disconnected"}
        return Report(presence, sorted({session["Name"] for session in sessions}),
                      sorted(connected) if presence == "connected" else None)
    except (OSError, subprocess.SubprocessError, KeyError) as error:
        print(f"cannot list the sessions: {error}", file=sys.stderr)
        return UNKNOWN


class Host:
    """Follows no redirect and uses no proxy, so the token goes only where the settings say."""

    def __init__(self, url: str, token: str, ca_file: Optional[str]) -> None:
        self.url = urlsplit(url)
        if not token or not self.url.hostname:
            raise ValueError("set ROUSE_URL, such as https://HOST:9747, and ROUSE_TOKEN")
        if self.url.scheme != "https" and self.url.hostname not in ("127.0.0.1", "::1", "localhost"):
            raise ValueError("ROUSE_URL must start with https://, or the token would travel in the clear")
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.tls = ssl.create_default_context(cafile=ca_file) if self.url.scheme == "https" else None
        self.trouble = ""

    def push(self, report: Report) -> bool:
        members = {name: value for name, value in report._asdict().items() if value is not None}
        connection = (HTTPSConnection(self.url.netloc, timeout=5, context=self.tls) if self.tls
                      else HTTPConnection(self.url.netloc, timeout=5))
        try:
            connection.request("POST", self.url.path.rstrip("/") + "/api/v1/desktops/self/presence",
                               json.dumps({**members, "lease": LEASE}), self.headers)
            reply = connection.getresponse()
            trouble = "" if reply.status == 200 else f"{reply.status} {reply.read(300)!r}"
        except (OSError, HTTPException) as error:
            trouble = repr(error)
        finally:
            connection.close()
        if trouble != self.trouble:
            print(f"the push failed: {trouble}" if trouble else "pushes work again", file=sys.stderr)
        self.trouble = trouble
        return not trouble


def signs_of_change() -> Tuple[int, int]:
    """logind rewrites a file at each change of a session, and the host steps the clock after a restore."""
    sessions = Path("/run/systemd/sessions")
    return sessions.stat().st_mtime_ns if sessions.exists() else 0, round((time.time() - time.monotonic()) / 2)


def watch(host: Host, rdp_port: int) -> None:
    seen, due = None, 0.0
    while True:
        rdp = socket_states(rdp_port)
        signs = (rdp, signs_of_change())
        if signs != seen or time.monotonic() >= due:
            report = look(rdp)
            settled = host.push(report) and report != UNKNOWN
            seen, due = signs, time.monotonic() + (HEARTBEAT_S if settled else RETRY_S)
        time.sleep(1)


def main() -> int:
    setting = os.environ.get
    try:
        host = Host(setting("ROUSE_URL", ""), setting("ROUSE_TOKEN", "").strip(), setting("ROUSE_CA_FILE") or None)
        rdp_port = int(setting("ROUSE_RDP_PORT") or 3389)
    except (ValueError, OSError) as error:
        print(f"/etc/rouse-presence.conf: {error}", file=sys.stderr)
        return 2
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        watch(host, rdp_port)
    finally:
        host.push(UNKNOWN)  # or its last word would hold for the rest of the lease
    return 0


if __name__ == "__main__":
    sys.exit(main())
