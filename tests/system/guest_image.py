"""Builds the tests' guest from Debian's packages: a kernel, and an initrd with BusyBox and the QEMU guest agent."""
import fcntl
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from daemon import ROOT

MODULES = ["virtio_pci", "virtio_console", "virtio_blk", "virtio_net", "button", "evdev"]

# With test.root on the kernel's command line it boots systemd from its disk instead; with test.noagent it has no agent.
INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
export PATH=/bin:/sbin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
for module in /modules/*; do insmod "$module"; done
given() { grep -qw "$1" /proc/cmdline; }

if given test.root; then
  until mount -t ext4 /dev/vda /root 2>/dev/null; do sleep 0.1; done
  umount /proc /sys
  mount --move /dev /root/dev
  exec switch_root /root /lib/systemd/systemd
fi

touch /run/utmp
ip address add 10.0.2.15/24 dev eth0 && ip link set eth0 up
acpid -l /dev/null
nc -ll -p 3389 -e /sbin/session &
while true; do
  port=$(grep -l guest_agent /sys/class/virtio-ports/*/name 2>/dev/null | cut -d/ -f5)
  if given test.noagent; then sleep 1000; elif [ "$port" ]; then qemu-ga -p "/dev/$port" -t /run; fi
  sleep 0.1
done
"""

SCRIPTS = {
    "init": INIT,
    # Stands in for a remote desktop: it answers each line with what is in the guest's memory.
    "sbin/session": '#!/bin/sh\nwhile read -r line; do echo "$line $(cat /run/work)"; done\n',
    "sbin/hwclock": "#!/bin/sh\n",  # the agent runs it after setting the time
    "etc/acpi/PWRF/00000080": "#!/bin/sh\ntest -e /run/ignore-acpi || poweroff -f\n",
}


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def unpack_packages(folder):
    def download():
        kernel = re.search(r"linux-image-\d\S+", output("apt-cache", "depends", "linux-image-cloud-amd64"))
        output("apt-get", "download", "-qq", "-o", "APT::Sandbox::User=root", kernel[0], "qemu-guest-agent", cwd=folder)
    try:
        download()
    except (subprocess.CalledProcessError, TypeError):
        output(*([] if os.geteuid() == 0 else ["sudo"]), "apt-get", "update", "-qq")
        download()
    for package in folder.glob("*.deb"):
        output("dpkg-deb", "-x", package, folder)


def assemble(packages, tree):
    for folder in ["bin", "dev", "modules", "proc", "root", "run", "sys", "tmp", "var"]:
        (tree / folder).mkdir(parents=True)
    (tree / "var/run").symlink_to("/run")
    for name, text in SCRIPTS.items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(text)
        (tree / name).chmod(0o755)
    shutil.copy("/bin/busybox", tree / "bin")
    agent = shutil.copy(packages / "usr/sbin/qemu-ga", tree / "sbin")
    for library in re.findall(r"/(\S+) \(0x", output("ldd", agent)):
        (tree / library).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path("/") / library, tree / library)
    version = next((packages / "lib/modules").iterdir()).name
    output("/sbin/depmod", "-b", packages, version)
    needed = output("/sbin/modprobe", "-d", packages, "-S", version, "--show-depends", "-a", *MODULES)
    for index, module in enumerate(dict.fromkeys(re.findall(r"insmod (\S+)", needed))):
        shutil.copy(module, tree / f"modules/{index:02}.ko")


def build(image):
    with tempfile.TemporaryDirectory() as scratch:
        packages, tree = Path(scratch), Path(scratch) / "tree"
        unpack_packages(packages)
        assemble(packages, tree)
        shutil.copy(next((packages / "boot").glob("vmlinuz-*")), image / "vmlinuz")
        names = "\n".join(str(path.relative_to(tree)) for path in sorted(tree.rglob("*")))
        output("cpio", "--quiet", "-o", "-H", "newc", "-R", "0:0", "-O", packages / "initrd", input=names, cwd=tree)
        shutil.copy(packages / "initrd", image)


def guest_image():
    """The folder that holds vmlinuz and initrd. It is built again when this file has changed."""
    image = ROOT / "build/guest"
    image.mkdir(parents=True, exist_ok=True)
    with open(__file__) as lock:  # tests run side by side
        fcntl.flock(lock, fcntl.LOCK_EX)
        initrd = image / "initrd"
        if not initrd.exists() or initrd.stat().st_mtime < Path(__file__).stat().st_mtime:
            build(image)
    return image
