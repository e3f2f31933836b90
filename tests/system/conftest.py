"""System tests run the real binary, as an admin would."""
import subprocess

import pytest

from daemon import BINARY, ROOT, daemons  # noqa: F401
from rig import rig, shared_rig  # noqa: F401
from web import consoles  # noqa: F401


def pytest_configure(config):
    config.addinivalue_line("markers", "uninstrumented: a sanitizer's shadow memory keeps it from running")


@pytest.fixture(scope="session")
def rouse():
    """Runs the binary with some arguments, checks its exit status, and returns the finished process."""
    def run(*arguments, status=0, timeout=300, **options):
        done = subprocess.run([BINARY, *map(str, arguments)], capture_output=True, text=True, timeout=timeout,
                              **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done
    return run
