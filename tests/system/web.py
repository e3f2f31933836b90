"""What the tests of the API, the console and the pages share."""
import http.client
import json
import socket
import ssl
import subprocess
from collections import namedtuple
from urllib.parse import urlsplit
from xml.sax.saxutils import escape

import pytest
import yaml

from daemon import Daemon, hypervisor_with, until

MARKUP = "<img src=x onerror=alert(1)> \"it's\" \\ & 100% ?#"
ODD_USER = "</td><script>alert(2)</script>\n\x1b[31mé"
PRINTED_USER = "</td><script>alert(2)</script>\\x0a\\x1b[31mé"


class Reply(namedtuple("Reply", "status headers text")):
    def json(self):
        return json.loads(self.text)


def fetch(server, path, token=None, method="GET", body=None, headers=None, ca_file=None):
    """Any request, with no token unless one is given."""
    address = urlsplit(server.url).netloc
    connection = (http.client.HTTPSConnection(address, context=ssl.create_default_context(cafile=ca_file))
                  if server.url.startswith("https") else http.client.HTTPConnection(address))
    headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
    try:
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read().decode())
    finally:
        connection.close()


def connect(server):
    url = urlsplit(server.url)
    return socket.create_connection((url.hostname, url.port), timeout=90)


def certificate(folder, name="tls", address="127.0.0.1"):
    """Makes a certificate that signs itself, and returns the settings of http.tls."""
    files = {"certificate": str(folder / f"{name}.pem"), "key": str(folder / f"{name}.key")}
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", f"/CN={name}", "-addext", f"subjectAltName=IP:{address}",
                    "-out", files["certificate"], "-keyout", files["key"]], check=True, capture_output=True)
    return files


def with_guests(folder, names):
    """Settings for a daemon whose hypervisor runs these guests."""
    folder.mkdir(exist_ok=True)
    return {"hypervisor": {"uri": hypervisor_with(folder, map(escape, names))}}


def sleeping_desktop(demo):
    """Has the demo stop every idle desktop, whatever the hour, and returns the name of one."""
    settings = yaml.safe_load(demo.config.read_text())
    settings["policy"].update(forecast="timeout", timeout="0s")
    demo.config.write_text(yaml.safe_dump({**settings, "desktops": [{"match": "*"}]}))
    assert demo.reload()
    return until(lambda: [one["name"] for one in demo.get("desktops")["desktops"] if one["power"] == "asleep"])[0]


def entry_for(agent, name, role="admin", **more):
    """An agent as the console's settings list it."""
    return {"name": name, "url": agent.url, "token_file": str(agent.state / f"{role}.token"), **more}


class Console(Daemon):
    """`rouse console`, which starts, reloads and answers as the daemon does."""

    def __init__(self, folder, hosts, **settings):
        super().__init__(folder)
        self.arguments = ["console", "--config", self.config]
        self.configure({"hypervisor": None, "desktops": None, "poll": "1s", "timeout": "1m", "hosts": hosts,
                        **settings})

    def hosts(self):
        return {host["name"]: host for host in self.get("hosts")["hosts"]}

    def await_health(self, **wanted):
        def matching():
            hosts = self.hosts()
            return all(hosts.get(name, {}).get("health") == health for name, health in wanted.items()) and hosts
        return until(matching, pause=0.1)


@pytest.fixture
def consoles(tmp_path):
    """Starts consoles, and ends them after the test."""
    made = []

    def make(hosts, **settings):
        made.append(Console(tmp_path / f"console{len(made)}", hosts, **settings))
        return made[-1].start()
    yield make
    for console in made:
        console.kill()
        print(console.log()[-5000:])
