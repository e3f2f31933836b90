"""A private libvirtd with real QEMU guests: emulated, unprivileged, and on loopback and Unix sockets only."""
import base64
import json
import os
import shutil
import struct
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from daemon import free_port, merged, until
from guest_image import guest_image

DOMAIN = """<domain type='qemu' xmlns:qemu='http://libvirt.org/schemas/domain/qemu/1.0'>
  <name>{name}</name>
  <memory unit='MiB'>160</memory>
  <os>
    <type arch='x86_64' machine='pc'>hvm</type>
    <kernel>{folder}/vmlinuz</kernel>
    <initrd>{folder}/initrd</initrd>
    <cmdline>quiet panic=-1 mitigations=off cryptomgr.notests {kernel_arguments}</cmdline>
  </os>
  <features><acpi/></features>
  <devices>
    <disk type='file'><driver type='qcow2'/><source file='{disk}'/><target dev='vda' bus='virtio'/></disk>
    <channel type='unix'><target type='virtio' name='org.qemu.guest_agent.0'/></channel>
    <graphics type='vnc' port='{vnc_port}' listen='127.0.0.1'/>
    <controller type='usb' model='none'/>
    <memballoon model='none'/>
    {devices}
  </devices>
  <qemu:commandline>
    <qemu:arg value='-netdev'/><qemu:arg value='user,id=inner,restrict=on,hostfwd=tcp:127.0.0.1:{port}-:3389'/>
    <qemu:arg value='-device'/><qemu:arg value='virtio-net-pci,netdev=inner,addr=0x10,romfile='/>
  </qemu:commandline>
</domain>"""

# Enforcing, with waits of seconds and no forecast.
QUICK_SETTINGS = {
    "mode": "enforce", "wake": {"via": ["api"]}, "backups": "none", "presence": {"poll": "1s"},
    "pacing": {"disk_reserve": "0"},
    "policy": {"forecast": "timeout", "timeout": "0s", "busy": {"cpu": "15%", "window": "1s"}, "after_wake": "1h",
               "after_logoff": {"wait": "1s"}, "after_disconnect": {"wait": "2s"}},
}


class Guest:
    def __init__(self, rig, name, kernel_arguments="", devices="", base=None):
        self.rig, self.name = rig, name
        self.disk = rig.folder / f"{name}.qcow2"
        self.vnc_port, self.port = free_port(), free_port()
        rig.run_unprivileged("qemu-img", "create", "-q", "-f", "qcow2", *(["-b", base, "-F", "raw"] if base else []),
                             self.disk, "16M")
        rig.virsh("define", "/dev/stdin", input=DOMAIN.format(
            name=name, folder=rig.folder, disk=self.disk, vnc_port=self.vnc_port, port=self.port,
            kernel_arguments=kernel_arguments, devices=devices))

    def virsh(self, command, *arguments, **options):
        return self.rig.virsh(command, self.name, *arguments, **options)

    def state(self):
        """Such as "running (restored)" or "shut off (saved)"."""
        return self.virsh("domstate", "--reason")

    def agent(self, command, check=True, **arguments):
        reply = self.virsh("qemu-agent-command", "--timeout", "10",
                           json.dumps({"execute": command, "arguments": arguments}), check=check)
        return json.loads(reply)["return"] if reply else None

    def answers(self):
        return self.agent("guest-ping", check=False) is not None

    def spawn(self, script):
        self.agent("guest-exec", path="/bin/sh", arg=["-c", script])

    def write(self, path, data):
        handle = self.agent("guest-file-open", path=path, mode="w")
        self.agent("guest-file-write", **{"handle": handle, "buf-b64": base64.b64encode(data).decode()})
        self.agent("guest-file-close", handle=handle)

    def read(self, path):
        handle = self.agent("guest-file-open", path=path)
        data = base64.b64decode(self.agent("guest-file-read", handle=handle)["buf-b64"])
        self.agent("guest-file-close", handle=handle)
        return data

    def log_on(self, user="user1"):
        """Writes the utmp record that login(1) would."""
        user_process = 7
        self.write("/run/utmp", struct.pack("hi32s4s32s256s8xi40x", user_process, 1, b"tty1", b"1", user.encode(), b"",
                                            int(time.time())))

    def log_off(self):
        self.write("/run/utmp", b"")

    def clock_error(self):
        """How far its clock lies outside the moment in which it was asked, in seconds."""
        before = time.time()
        reading = self.agent("guest-get-time") / 1e9
        return max(before - reading, reading - time.time(), 0)


class Rig:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="rig", dir="/tmp"))  # short, for the sockets in it
        self.save_dir = self.folder / "libvirt/qemu/save"
        self.uri = f"qemu+unix:///session?socket={self.folder}/run/libvirt/libvirt-sock"
        self.identity = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}
        self.environment = {"PATH": "/usr/sbin:/usr/bin:/bin", "HOME": self.folder, "XDG_CONFIG_HOME": self.folder,
                            "XDG_RUNTIME_DIR": self.folder / "run"}
        shutil.copytree(guest_image(), self.folder, dirs_exist_ok=True)
        (self.folder / "run").mkdir(mode=0o700)
        (self.folder / "libvirt").mkdir()
        (self.folder / "libvirt/qemu.conf").write_text(
            'security_driver = "none"\nstdio_handler = "file"\nmax_core = 0\n')
        if self.identity:
            subprocess.run(["chown", "-R", "nobody:nogroup", self.folder], check=True)
        self.start_libvirtd()

    def run_unprivileged(self, *command):
        subprocess.run(command, check=True, env=self.environment, cwd="/", stdout=subprocess.DEVNULL, **self.identity)

    def start_libvirtd(self):
        with open(self.folder / "libvirtd.log", "a") as log:
            self.libvirtd = subprocess.Popen(["/usr/sbin/libvirtd"], env=self.environment, cwd="/", stdout=log,
                                             stderr=log, **self.identity)
        until(lambda: (self.folder / "run/libvirt/libvirt-sock").exists() and self.virsh("uri", check=False))

    def stop_libvirtd(self):
        self.libvirtd.terminate()
        self.libvirtd.wait(60)

    def virsh(self, *arguments, check=True, **options):
        done = subprocess.run(["virsh", "-q", "-c", self.uri, *map(str, arguments)], capture_output=True, text=True,
                              env={**os.environ, "LC_ALL": "C", "LIBVIRT_AUTOSTART": "0"}, timeout=180, **options)
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.strip() if done.returncode == 0 else ""

    def boot(self, *names, **options):
        """Defines and starts guests, and waits for their agents."""
        guests = [Guest(self, name, **options) for name in names]
        for guest in guests:
            guest.virsh("start")
        if "test.noagent" not in options.get("kernel_arguments", ""):
            for guest in guests:
                until(guest.answers, timeout=240, pause=0.3)
        return guests

    def settings(self, changes=None):
        hypervisor = {"uri": self.uri, "save_dir": str(self.save_dir), "agent_timeout": "3s"}
        return merged({**QUICK_SETTINGS, "hypervisor": hypervisor}, changes or {})

    def remove_guests(self):
        if self.libvirtd.poll() is not None:
            self.start_libvirtd()
        for name in self.virsh("list", "--all", "--name").split():
            self.virsh("destroy", name, check=False)
            self.virsh("undefine", name, "--managed-save", "--snapshots-metadata", check=False)

    def close(self):
        self.remove_guests()  # they would outlive libvirtd
        self.stop_libvirtd()
        shutil.rmtree(self.folder)


@pytest.fixture(scope="session")
def shared_rig():
    rig = Rig()
    yield rig
    rig.close()


@pytest.fixture
def rig(shared_rig):
    """A hypervisor with no guests yet."""
    yield shared_rig
    shared_rig.remove_guests()
