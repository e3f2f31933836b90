"""A Debian machine with a real systemd, emulated by QEMU. It has no network, and is driven over a serial port."""
import base64
import hashlib
import os
import re
import socket
import subprocess
import tarfile
import tempfile

from daemon import ROOT
from guest_image import guest_image, output

PACKAGES = ["systemd-sysv", "dbus", "polkitd", "libpam-systemd", "libvirt-daemon-system", "libvirt-clients",
            "qemu-system-x86", "python3", "curl", "xrdp"]

# Answers each line, a script in base64, with its exit status and its output.
SHELL = """#!/bin/sh
stty raw -echo
echo ready
while read -r line; do
  echo "$line" | base64 -d > /run/script
  sh -e /run/script > /run/output 2>&1 < /dev/null
  echo "$? $(base64 -w0 /run/output)"
done
"""
SHELL_UNIT = """[Service]
ExecStart=/bin/sh /usr/local/bin/test-shell
StandardInput=tty
TTYPath=/dev/ttyS1
Environment=LANG=C.UTF-8 HOME=/root
"""
# libvirt would spend minutes probing the other emulators.
TRIM = ('rm -f "$1"/usr/bin/qemu-system-i386 "$1"/usr/bin/qemu-system-x86_64-* "$1"/usr/bin/kvm; '
        'systemctl --root "$1" disable xrdp xrdp-sesman')


def as_root(*command):
    subprocess.run([*([] if os.geteuid() == 0 else ["sudo"]), *command], check=True)


def root_image(package):
    """A disk with the package's dependencies, and not the package. It is kept for as long as they stay the same."""
    wanted = sorted({*PACKAGES, *re.findall(r"(?:^|, )([a-z0-9.+-]+)", output("dpkg-deb", "-f", package, "Depends"))})
    image = ROOT / f"build/root-{hashlib.sha256(repr((wanted, SHELL, SHELL_UNIT, TRIM)).encode()).hexdigest()[:12]}.img"
    if image.exists():
        return image
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o755)
        hooks = [TRIM]
        for place, text in [("/usr/local/bin/test-shell", SHELL), ("/etc/systemd/system/shell.service", SHELL_UNIT)]:
            with open(f"{scratch}/{len(hooks)}", "w") as file:
                file.write(text)
            hooks.append(f"upload {file.name} {place}")
        draft = image.with_suffix(".draft")
        draft.write_bytes(b"")
        try:
            as_root("mmdebstrap", "--quiet", "--variant=apt", "--include=" + ",".join(wanted),
                    *(f"--customize-hook={hook}" for hook in hooks), "bookworm", f"{scratch}/root")
            as_root("/sbin/mke2fs", "-q", "-t", "ext4", "-d", f"{scratch}/root", draft, "3G")
        finally:
            as_root("rm", "-rf", "--one-file-system", f"{scratch}/root")
        draft.rename(image)
    return image


class Machine:
    def __init__(self, folder, image, files):
        """The files appear in /root. Nothing is written to the image."""
        with tarfile.open(folder / "files.tar", "w") as archive:
            for name, file in files.items():
                archive.add(file, name)
        ours, theirs = socket.socketpair()
        ours.settimeout(1800)
        self.port = ours.makefile("rw")
        kernel = guest_image()
        self.qemu = subprocess.Popen(
            ["qemu-system-x86_64", "-accel", "tcg", "-m", "2048", "-nodefaults", "-display", "none",
             "-kernel", kernel / "vmlinuz", "-initrd", kernel / "initrd", "-append",
             "console=ttyS0 quiet mitigations=off test.root systemd.wants=shell.service "
             "systemd.mask=serial-getty@ttyS0.service systemd.default_timeout_start_sec=900",
             "-drive", f"file={image},format=raw,if=virtio,snapshot=on",
             "-drive", f"file={folder}/files.tar,format=raw,if=virtio,readonly=on",
             "-serial", f"file:{folder}/console.log", "-chardev", f"socket,id=shell,fd={theirs.fileno()}",
             "-serial", "chardev:shell"], pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL)
        theirs.close()

    def await_boot(self):
        assert any(line.strip().endswith("ready") for line in self.port), "the machine has stopped"
        self.run("systemctl is-system-running --wait || true; tar -C /root --no-same-owner -xf /dev/vdb")

    def run(self, script, status=0):
        self.port.write(base64.b64encode(script.encode()).decode() + "\n")
        self.port.flush()
        exited, _, encoded = self.port.readline().partition(" ")
        said = base64.b64decode(encoded).decode(errors="replace").strip()
        assert status in (None, int(exited)), f"{script}\n{said}"
        return said

    def reboot(self):
        self.run("systemd-run --on-active=1s --timer-property=AccuracySec=1s systemctl reboot")
        self.await_boot()

    def close(self):
        self.qemu.kill()
        self.qemu.wait()
