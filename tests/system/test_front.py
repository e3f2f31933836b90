"""Clients that wait at a front, for a desktop whose port is not open yet. test_ways_in.py has real guests."""
import random
import socket
from contextlib import ExitStack
from pathlib import Path

import pytest

from daemon import free_port

WAITING_LIMIT = 128
GREETING = b"RFB 003.008\n"


class Front:
    def __init__(self, daemons, stack):
        self.stack, self.port = stack, free_port()
        self.guest = stack.enter_context(socket.socket())
        self.guest.settimeout(30)
        self.guest.bind(("127.0.0.1", 0))
        front = {"listen": f"127.0.0.1:{self.port}", "target": "%s:%d" % self.guest.getsockname(), "protocol": "vnc"}
        self.daemon = daemons({"wake": {"via": ["front"], "allow": ["127.0.0.1"]},
                               "desktops": [{"match": "test", "front": front}]}).start()
        self.daemon.await_desktop("test", power="running")

    def client(self):
        """One that was admitted and has greeted, or None. In VNC the front speaks first, which tells."""
        client = self.stack.enter_context(socket.create_connection(("127.0.0.1", self.port), timeout=30))
        if client.recv(len(GREETING), socket.MSG_WAITALL) != GREETING:
            return None
        client.sendall(GREETING)
        return client

    def open_guest(self):
        """Returns the guest's end of the first connection."""
        self.guest.listen()
        connection = self.stack.enter_context(self.guest.accept()[0])
        connection.settimeout(30)
        connection.sendall(GREETING)
        return connection


@pytest.fixture
def front(daemons):
    with ExitStack() as stack:
        yield Front(daemons, stack)


def test_only_clients_that_are_still_there_count_against_their_address(front):
    for _ in range(3 * WAITING_LIMIT):
        with front.client() as client:
            client.sendall(b"more")
    front.daemon.get("status")  # by then it has seen the last one leave
    assert len(list(Path(f"/proc/{front.daemon.process.pid}/fd").iterdir())) < 3 * WAITING_LIMIT
    assert all(front.client() for _ in range(WAITING_LIMIT))
    assert front.client() is None


@pytest.mark.parametrize("size", [10, 50_000])
def test_what_a_client_sent_while_waiting_arrives_and_is_answered_though_it_has_finished_sending(front, size):
    client, words = front.client(), random.randbytes(size)
    front.daemon.get("status")  # so that these come apart from the greeting
    client.sendall(words)
    client.shutdown(socket.SHUT_WR)
    guest = front.open_guest()
    assert guest.makefile("rb").read() == GREETING + words
    guest.sendall(b"answer")
    guest.shutdown(socket.SHUT_WR)
    assert client.makefile("rb").read() == b"answer"
