"""The systemd units, as systemd's own tools judge them. tests/package runs them under a real systemd."""
import subprocess

import pytest

from daemon import BINARY, ROOT

UNITS = ["rouse.service", "rouse-console.service"]


def analyze(*arguments):
    return subprocess.run(["systemd-analyze", *map(str, arguments)], capture_output=True, text=True)


@pytest.mark.parametrize("name", UNITS)
def test_systemd_understands_every_line(name, tmp_path):
    unit = tmp_path / name
    unit.write_text((ROOT / "systemd" / name).read_text().replace("/usr/bin/rouse", str(BINARY)))
    done = analyze("verify", "--recursive-errors=no", "--man=no", unit)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", UNITS)
def test_exposure_is_at_most_two(name):
    done = analyze("security", "--offline=true", "--threshold=20", ROOT / "systemd" / name)
    assert done.returncode == 0, done.stdout + done.stderr


def test_only_the_daemon_joins_the_group_libvirt(tmp_path):
    (tmp_path / "etc").mkdir()
    subprocess.run(["systemd-sysusers", "--root", tmp_path, ROOT / "systemd/rouse.sysusers"], check=True)
    members = {line.split(":")[0]: line.split(":")[3] for line in (tmp_path / "etc/group").read_text().splitlines()}
    assert members == {"libvirt": "rouse", "rouse": "", "rouse-console": ""}


@pytest.mark.parametrize("folder, drop_ins", [("pve", ["[Service]\nSlice=qemu.slice\n"]), ("libvirt", [])])
def test_the_generator_changes_the_slice_only_on_proxmox(folder, drop_ins, tmp_path):
    (tmp_path / "etc" / folder).mkdir(parents=True)
    generator = (ROOT / "systemd/rouse-generator.sh").read_text().replace("/etc", f"{tmp_path}/etc")
    subprocess.run(["sh", "-c", generator, "rouse-generator", tmp_path, "early", "late"], check=True)
    assert [file.read_text() for file in tmp_path.glob("rouse.service.d/*.conf")] == drop_ins
