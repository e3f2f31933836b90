"""Tests of the Debian package, which `./dev test --package` builds first. They are too slow for CI."""
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/system"))


@pytest.fixture(scope="session")
def package():
    [built] = (ROOT / "build/package").glob("rouse_*.deb")
    return built
