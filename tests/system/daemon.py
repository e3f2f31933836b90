"""Starts the real daemon or the demo, and talks to it."""
import json
import os
import re
import signal
import socket
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("ROUSE_BINARY", ROOT / "build/rouse"))
NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def until(condition, timeout=90, pause=0.05):
    """Returns the condition's first true value, or fails."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not so after {timeout} s"
        time.sleep(pause)
    return value


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(socket.AF_INET, kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def merged(base, changes):
    """Nested dictionaries are merged, and None removes a key."""
    result = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if nested else value
    return {key: value for key, value in result.items() if value is not None}


def hypervisor_with(folder, names):
    """The URI of libvirt's test hypervisor with these guests running. It has no agents and no figures."""
    domains = "".join(
        f"<domain type='test'><name>{name}</name><uuid>7e570000-0000-4000-8000-{index + 1:012x}</uuid>"
        "<memory unit='MiB'>64</memory><os><type>hvm</type></os></domain>" for index, name in enumerate(names))
    (folder / "node.xml").write_text(f"<node>{domains}</node>")
    return f"test://{folder}/node.xml"


class Daemon:
    """`rouse run` on settings of its own, or with `demo` a list of arguments, `rouse demo`."""

    def __init__(self, folder, settings=None, demo=None, environment=None, verbose=True):
        self.folder = folder
        self.state = folder / "state"
        self.config = folder / "rouse.yaml"
        self.environment = {**os.environ, "TZ": "UTC", **(environment or {})}
        self.process = None
        folder.mkdir(parents=True, exist_ok=True)
        if demo is None:
            self.arguments = ["run", "--config", self.config] + ["--verbose"] * verbose
            self.settings = {"state_dir": str(self.state), "http": {"listen": "127.0.0.1:0"},
                             "hypervisor": {"uri": "test:///default"}, "desktops": [{"match": "*"}]}
            self.configure(settings or {})
        else:
            self.config = self.state / "rouse.yaml"
            listen = [] if "--listen" in demo else ["--listen", "127.0.0.1:0"]
            self.arguments = ["demo", "--state", self.state, *listen, *map(str, demo)]

    def configure(self, changes):
        self.settings = merged(self.settings, changes)
        self.config.write_text(yaml.safe_dump(self.settings))

    def start(self):
        with open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen([BINARY, *self.arguments], stdout=log, stderr=log, env=self.environment)

        def announced():
            assert self.process.poll() is None, self.log()
            return re.search(r"is ready: .* listening on (\S+)\.\n", self.log())
        self.url = until(announced, pause=0.01).group(1)
        return self

    def reload(self, changes=None):
        """Returns whether the daemon took the settings."""
        if changes is not None:
            self.configure(changes)
        seen = len(self.log())
        self.process.send_signal(signal.SIGHUP)
        return until(lambda: re.search("settings were (reloaded|refused)", self.log()[seen:])).group(1) == "reloaded"

    def stop(self):
        self.process.terminate()
        assert self.process.wait(90) == 0, self.log()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    def token(self, role):
        return (self.state / f"{role}.token").read_text().strip()

    def call(self, method, path, body=None, token=None):
        """Returns the status and the JSON of a path under /api/v1/. The admin's token is the default."""
        request = urllib.request.Request(
            f"{self.url}/api/v1/{path}", method=method, data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Bearer {self.token('admin') if token is None else token}"})
        try:
            with NO_PROXY.open(request, timeout=180) as reply:
                return reply.status, json.load(reply)
        except urllib.error.HTTPError as refusal:
            return refusal.code, json.load(refusal)

    def get(self, path):
        status, answer = self.call("GET", path)
        assert status == 200, answer
        return answer

    def post(self, path, body=None, token=None):
        status, answer = self.call("POST", path, body, token)
        assert status in (200, 202), answer
        return answer

    def desktop(self, name):
        until(lambda: self.call("GET", f"desktops/{name}")[0] != 503)  # the first survey may outlast the start
        return self.get(f"desktops/{name}")

    def await_desktop(self, name, timeout=90, **wanted):
        """Waits until the desktop's document has these members, and returns it."""
        def matching():
            status, desktop = self.call("GET", f"desktops/{name}")
            return status == 200 and all(desktop[key] == value for key, value in wanted.items()) and desktop
        return until(matching, timeout)

    def events(self, desktop=None, kind=None):
        """The journal's texts, oldest first."""
        return [event["text"] for event in self.get("events?after=0&limit=1000")["events"]
                if desktop in (None, event["desktop"]) and kind in (None, event["kind"])]

    def alerts(self):
        return {(alert["desktop"], alert["kind"]) for alert in self.get("status")["alerts"]}

    def cli(self, *arguments, status=0):
        done = subprocess.run([BINARY, *map(str, arguments), "--config", self.config], capture_output=True, text=True,
                              stdin=subprocess.DEVNULL, env=self.environment, timeout=300)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr


@pytest.fixture
def daemons(tmp_path):
    """Makes daemons, which are not started yet, and ends them after the test. A failed test shows their logs."""
    made = []

    def make(settings=None, **options):
        made.append(Daemon(tmp_path / f"daemon{len(made)}", settings, **options))
        return made[-1]
    yield make
    for daemon in made:
        if daemon.process is not None:
            daemon.kill()
            print(daemon.log()[-20000:])
