"""The package's life on one emulated host with libvirt. Each test goes on from the one before."""
import json
import re
import subprocess
from datetime import date, timedelta

import pytest

from daemon import until
from machine import Machine, root_image

IMAGE = "/var/lib/libvirt/images/vdi-1.img"
HALTING_DISK = "bytes.fromhex('faf4ebfd' + '00' * 506 + '55aa').ljust(1 << 20)"  # a boot sector: cli, hlt, and again
# It has no system, so a broker's pushes say who is on it.
DOMAIN = f"""<domain type='qemu'><name>vdi-1</name><memory unit='MiB'>16</memory><os><type>hvm</type></os><devices>
<disk type='file'><source file='{IMAGE}'/><target dev='vda' bus='virtio'/></disk>
<controller type='usb' model='none'/><memballoon model='none'/></devices></domain>"""
ENFORCE = """mode: enforce
desktops: [vdi-*]
backups: none
wake: {via: [wake-on-lan], lan_listen: ["127.0.0.1:9", "127.0.0.1:7"], allow: [127.0.0.1]}
host: {probe: 3m}  # an emulated one takes many seconds
presence: {poll: 5s, ways_in: [broker]}
pacing: {disk_reserve: 10MiB}
policy: {forecast: timeout, timeout: 0s, busy: {cpu: 900%, window: 5s}, after_disconnect: {wait: 1s}, after_wake: 1s}
"""


def newer(package, folder):
    subprocess.run(["dpkg-deb", "--raw-extract", package, folder / "newer"], check=True)
    control = folder / "newer/DEBIAN/control"
    control.write_text(re.sub("(?m)^Version: .*", r"\g<0>+1", control.read_text()))
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Znone", "--build", folder / "newer"], check=True)
    return folder / "newer.deb"


def generated_history(file):
    days = [date.today() - timedelta(back) for back in range(2, 12)]
    file.write_text("desktop,user,logon,logoff\n" + "".join(
        f"vdi-1,user1,{day}T{hour:02}:{day.day:02}:00Z,{day}T{hour + 1:02}:00:00Z\n" for day in days
        for hour in (8, 10, 13, 15)))
    return file


@pytest.fixture(scope="module")
def host(package, tmp_path_factory):
    folder = tmp_path_factory.mktemp("machine")
    machine = Machine(folder, root_image(package), {"rouse.deb": package, "newer.deb": newer(package, folder),
                                                    "history.csv": generated_history(folder / "history.csv")})
    try:
        machine.await_boot()
        yield machine
        print(machine.run("journalctl --no-pager -n 150 -u 'rouse*'"))
    finally:
        machine.close()


def eventually(condition):
    return until(condition, timeout=600, pause=3)


def api(host, path, body=None, service="rouse", port=9747):
    post = "" if body is None else f"-d '{json.dumps(body)}'"
    return json.loads(host.run(f'curl -sS -H "Authorization: Bearer $(cat /var/lib/{service}/admin.token)" '
                               f"{post} http://127.0.0.1:{port}/api/v1/{path}"))


def unit(host, name):
    return host.run(f"systemctl show --value -p {name} rouse")


def write_settings(host, text):
    host.run(f"cat > /etc/rouse/rouse.yaml <<'END'\n{text}END")


def await_power(host, power):
    try:
        eventually(lambda: api(host, "desktops/vdi-1").get("power") == power)
    except AssertionError:
        pytest.fail(host.run("rouse why vdi-1; journalctl --no-pager -n 20 -u rouse", status=None))


def put_to_sleep(host):
    for presence in ["connected", "disconnected"]:
        api(host, "desktops/vdi-1/presence", {"presence": presence, "user": "user1", "lease": "1h"})
    await_power(host, "asleep")


def guest_state(host):
    return host.run("virsh domstate --reason vdi-1")


def settings_access(host):
    return host.run("stat -c '%U:%G %a' /etc/rouse/rouse.yaml")


def test_installing_starts_it_observing_as_a_sandboxed_user(host):
    host.run("dpkg -i /root/rouse.deb")
    assert unit(host, "ActiveState") == "active" and unit(host, "StatusText").startswith("observe mode")
    pid = unit(host, "MainPID")
    assert host.run(f"stat -c '%U %a' /proc/{pid} /var/lib/rouse").split() == ["rouse", "555", "rouse", "700"]
    assert host.run(f"cat /proc/{pid}/cgroup") == "0::/machine.slice/rouse.service"
    assert settings_access(host) == "root:rouse 640"
    host.run("systemd-analyze security --threshold=20 rouse")
    assert host.run("systemctl is-enabled rouse-console", status=None) == "disabled"
    assert host.run("systemctl is-active rouse-console", status=None) == "inactive"


def test_bad_settings_fail_the_reload_and_good_ones_bind_the_low_ports(host):
    pid = unit(host, "MainPID")
    write_settings(host, "mode: enforc\n")
    host.run("systemctl reload rouse", status=1)
    write_settings(host, ENFORCE)
    host.run("systemctl reload rouse")
    eventually(lambda: unit(host, "StatusText").startswith("enforce mode"))
    assert unit(host, "MainPID") == pid
    assert {"0100007F:0009", "0100007F:0007"} <= set(host.run("cat /proc/net/udp").split())


def test_the_console_polls_the_daemon_as_an_account_of_its_own(host):
    host.run("install -m 640 -g rouse-console /var/lib/rouse/read.token /etc/rouse/here.token\n"
             "echo 'hosts: [{name: here, url: \"http://127.0.0.1:9747\", token_file: here.token}]' "
             "> /etc/rouse/console.yaml\n"
             "systemctl start rouse-console; systemctl reload rouse-console")
    eventually(lambda: api(host, "hosts", service="rouse-console", port=9748)["hosts"][0]["health"] == "ok")
    assert host.run("stat -c %U /var/lib/rouse-console/read.token") == "rouse-console"
    host.run("systemctl stop rouse-console; rm /etc/rouse/here.token")


def test_the_service_user_sees_the_system_hypervisor(host):
    host.run(f"python3 -c \"open('{IMAGE}', 'wb').write({HALTING_DISK})\"\n"
             f"virsh define /dev/stdin <<'END'\n{DOMAIN}\nEND\nvirsh start vdi-1")
    await_power(host, "running")
    eventually(lambda: api(host, "status")["alerts"] == [])


def test_sampling_probes_and_training_work_in_the_sandbox(host):
    eventually(lambda: api(host, "host")["probe"])
    report = api(host, "host")
    assert report["sample"] and report["failing"] == {}
    write_settings(host, ENFORCE.replace("forecast: timeout", "forecast: hazard"))
    host.run("systemctl reload rouse; rouse import /root/history.csv")
    eventually(lambda: "The logon models were trained" in host.run("journalctl -u rouse"))
    write_settings(host, ENFORCE)
    host.run("systemctl reload rouse")


def test_the_linux_hook_follows_logind_and_a_connection_to_xrdp(host):
    def await_word(presence, users):
        eventually(lambda: any((source["source"], source["presence"], source["users"]) == ("guest", presence, users)
                               for source in api(host, "desktops/vdi-1")["sources"]))
    host.run("rouse pause; useradd -m user1; systemctl start xrdp\n"
             "rouse token --desktop vdi-1 | /usr/share/rouse/guest/linux/install.sh http://127.0.0.1:9747")
    await_word("logged-off", [])
    # A session through xrdp's own PAM service, without the desktop that would take minutes to emulate.
    host.run("systemd-run --unit=logon -p User=user1 -p PAMName=xrdp-sesman sleep infinity")
    await_word("disconnected", ["user1"])
    host.run("systemd-run --unit=client bash -c 'exec 3<>/dev/tcp/127.0.0.1/3389; sleep infinity'")
    await_word("connected", ["user1"])
    host.run("systemctl stop client")
    await_word("disconnected", ["user1"])
    host.run("loginctl terminate-user user1")
    await_word("logged-off", [])
    host.run("systemctl disable --now rouse-presence xrdp; rouse recover vdi-1 --retire guest; rouse resume")


def test_it_saves_a_desktop_from_inside_the_sandbox(host):
    put_to_sleep(host)
    assert guest_state(host) == "shut off (saved)"


def test_the_watchdog_restarts_a_daemon_that_hangs_and_no_other(host):
    assert unit(host, "NRestarts") == "0"
    host.run(f"kill -STOP {unit(host, 'MainPID')}")
    eventually(lambda: unit(host, "NRestarts") == "1" and unit(host, "ActiveState") == "active")
    assert "Watchdog timeout" in host.run("journalctl -u rouse")
    await_power(host, "asleep")


def test_an_upgrade_keeps_settings_data_and_sleeping_desktops(host):
    kept = "cat /etc/rouse/rouse.yaml /var/lib/rouse/admin.token; rouse export | head -50"
    before, pid = host.run(kept), unit(host, "MainPID")
    assert "paused" not in host.run("dpkg -i /root/newer.deb")
    assert unit(host, "ActiveState") == "active" and unit(host, "MainPID") != pid
    assert host.run(kept) == before and "user1" in before
    assert settings_access(host) == "root:rouse 640"
    assert guest_state(host) == "shut off (saved)"


def test_after_a_reboot_a_saved_desktop_is_still_its_own(host):
    host.reboot()
    await_power(host, "asleep")
    host.run("/usr/share/rouse/hooks/pre-backup run vdi-1 -- true")
    assert guest_state(host) == "running (restored)"
    put_to_sleep(host)


def test_removal_fails_while_a_desktop_cannot_be_woken_and_then_wakes_it(host):
    host.run(f"mv {IMAGE} {IMAGE}.away")
    assert "Rouse stays installed" in host.run("dpkg --remove rouse", status=1)
    assert unit(host, "ActiveState") == "active"
    host.run(f"mv {IMAGE}.away {IMAGE}; systemctl stop rouse")
    assert "1 woken, 0 still asleep" in host.run("dpkg --remove rouse")
    assert guest_state(host) == "running (restored)"
    host.run("test ! -e /usr/bin/rouse; test -e /etc/rouse/rouse.yaml; test -e /var/lib/rouse/rouse.db")


def test_a_reinstall_says_that_it_is_paused(host):
    assert "rouse resume" in host.run("dpkg -i /root/rouse.deb")


def test_a_removal_can_be_told_to_leave_desktops_asleep(host):
    host.run("rouse resume")
    await_power(host, "running")
    put_to_sleep(host)
    host.run("ROUSE_LEAVE_ASLEEP=yes dpkg --remove rouse; test ! -e /usr/bin/rouse")
    assert guest_state(host) == "shut off (saved)"


def test_a_purge_leaves_no_history_and_no_override(host):
    host.run("dpkg --purge rouse; test ! -e /var/lib/rouse; test ! -e /etc/rouse")
    host.run("dpkg-statoverride --list /etc/rouse/rouse.yaml", status=1)


def test_it_installs_and_goes_on_a_host_whose_hypervisor_does_not_answer(host):
    host.run("systemctl stop 'libvirtd*'; dpkg -i /root/rouse.deb")
    assert unit(host, "ActiveState") == "active"
    host.run("dpkg --purge rouse")


def test_an_admins_own_override_outlasts_an_install_and_a_purge(host):
    host.run("dpkg-statoverride --add rouse root 400 /etc/rouse/rouse.yaml; dpkg -i /root/rouse.deb")
    assert settings_access(host) == "rouse:root 400"
    host.run("dpkg --purge rouse; dpkg-statoverride --remove /etc/rouse/rouse.yaml")


def test_on_proxmox_it_runs_in_the_slice_of_the_guests(host):
    host.run("mkdir /etc/pve; dpkg -i /root/rouse.deb")
    assert host.run(f"cat /proc/{unit(host, 'MainPID')}/cgroup") == "0::/qemu.slice/rouse.service"
