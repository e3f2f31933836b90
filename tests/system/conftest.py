"""System tests run the real binary, as an admin would."""
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("ROUSE_BINARY", ROOT / "build/rouse"))


@pytest.fixture(scope="session")
def rouse():
    """Runs the binary with some arguments, checks its exit status, and returns the finished process."""
    def run(*arguments, status=0, timeout=300, **options):
        done = subprocess.run([BINARY, *map(str, arguments)], capture_output=True, text=True, timeout=timeout,
                              **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done
    return run
