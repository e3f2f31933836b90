"""A stand-in for one node of Proxmox VE, over real TLS. Its rules follow qemu-server's source; no guest runs in it."""
import json
import os
import random
import re
import socket
import ssl
import subprocess
import threading
import time
import uuid
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from daemon import merged
from rig import QUICK_SETTINGS

TOKEN = "rouse@pve!host=0c5e8f5a-0000-4000-8000-000000000001"
TOKEN_ID = TOKEN.split("=")[0]
NODE = socket.gethostname().split(".")[0]
SAVED_KEYS = ("vmstate", "runningmachine", "runningcpu")


class Refusal(Exception):
    def __init__(self, cause, status=500):
        super().__init__(cause)
        self.status = status


def make_certificate(folder, name="pve"):
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1", "-days", "2",
                    "-out", certificate, "-keyout", key], check=True, capture_output=True)
    return certificate, key


class Vm:
    def __init__(self, node, vmid, name, config):
        self.node, self.vmid, self.name = node, vmid, name
        self.disk = node.folder / f"vm-{vmid}-disk-0.qcow2"
        self.disk.write_bytes(b"disk")
        self.config = {"name": name, "agent": "1,fstrim_cloned_disks=1", "memory": "2048", "cores": 4,
                       "smbios1": f"uuid={uuid.uuid4()}", "ide2": "none,media=cdrom",
                       "scsi0": f"local:{vmid}/{self.disk.name},size=32G",
                       "net0": f"virtio=BC:24:11:00:{vmid // 256:02X}:{vmid % 256:02X},bridge=vmbr0", **config}
        self.pending, self.users, self.figures = {}, [], {}
        self.qemu = "running"  # QEMU's own state, or None with no process
        self.started = time.time()
        self.ha = self.ignores_shutdown = self.save_fails = self.restored = False

    def log_on(self):
        self.users = [{"user": "user1", "login-time": 1.5}]

    def log_off(self):
        self.users = []

    def status(self):
        row = {"vmid": self.vmid, "name": self.config["name"], "cpus": 4, "maxmem": 2 << 30, "cpu": 0, "netin": 0,
               "netout": 0, "diskread": 0, "diskwrite": 0, "status": "stopped", "qmpstatus": "stopped",
               **{key: self.config[key] for key in ("lock", "template") if key in self.config}}
        if self.qemu:
            row.update({"status": "running", "qmpstatus": self.qemu, "pid": 4000 + self.vmid, "cpu": 0.002,
                        "uptime": int(time.time() - self.started),
                        "running-qemu": "9.2.0", "blockstat": {"scsi0": {}}, "nics": {f"tap{self.vmid}i0": {}}})
            row = merged(row, self.figures)
        return row

    def digest(self):
        return sha1(json.dumps(self.config, sort_keys=True).encode()).hexdigest()

    def check_lock(self, *allowed):
        if self.config.get("lock") not in (None, *allowed):
            raise Refusal(f"VM is locked ({self.config['lock']})")

    def drop(self, *keys):
        self.config = {key: value for key, value in self.config.items() if key not in keys}

    def update(self, form):
        self.node.check_quorum()
        if form.get("digest", self.digest()) != self.digest():
            raise Refusal("checksum mismatch (file change by other user?)")
        if form.get("delete") == "vmstate":
            self.check_lock("suspended")
            return self.drop("lock", *SAVED_KEYS)
        self.check_lock()
        self.config["description"] = form["description"] + "\n"

    def suspend(self, form):
        self.check_lock()
        if form.get("todisk") != "1":
            self.qemu = "paused"
            return
        self.node.check_quorum()
        self.config.update(lock="suspending", vmstate=f"{form['statestorage']}:vm-{self.vmid}-state",
                           runningmachine="pc-q35-9.2+pve0", runningcpu="kvm64")
        time.sleep(0.2)
        if self.save_fails:
            self.drop(*SAVED_KEYS)
            raise Refusal("query-savevm failed with error 'No space left on device'")
        self.config["lock"] = "suspended"
        threading.Timer(0.2, self.quit).start()

    def quit(self):
        self.disk.write_bytes(b"closed")
        self.qemu = None

    def shutdown(self, form):
        self.check_lock()
        if self.ignores_shutdown and not self.ha and form.get("forceStop") != "1":
            raise Refusal("VM quit/powerdown failed - got timeout")
        self.qemu = None

    def start(self, form=None):
        self.check_lock("suspended")
        if self.qemu:
            raise Refusal(f"VM {self.vmid} already running")
        self.restored = "vmstate" in self.config
        self.drop("lock", *SAVED_KEYS)
        self.qemu, self.started = "running", time.time()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def answer(self):
        url = urlsplit(self.path)
        form = dict(parse_qsl(url.query + "&" + self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        status, reason, data = 200, "OK", None
        try:
            self.server.requests.append((self.command, url.path))
            if self.headers["Authorization"] != f"PVEAPIToken={TOKEN}":
                raise Refusal("authentication failure", 401)
            data = self.server.serve(self.command, url.path.removeprefix(f"/api2/json/nodes/{NODE}/"), form)
        except Refusal as refusal:
            status, reason = refusal.status, str(refusal)
        body = json.dumps({"data": data}).encode()
        self.send_response(status, reason)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = answer

    def log_message(self, *arguments):
        pass


class Proxmox(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.vms, self.tasks, self.requests = folder, {}, {}, []
        self.quorate, self.available, self.task_result, self.lost_polls, self.connections = True, 1 << 40, "OK", 0, 0
        self.audits = True  # whether the token has Sys.Audit on the node
        self.certificate, key = make_certificate(folder)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.certificate, key)
        self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.token_file = folder / "proxmox.token"
        self.token_file.write_text(TOKEN + "\n")
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.shutdown()
        self.socket.close()

    def verify_request(self, request, address):
        self.connections += 1
        return True

    def handle_error(self, request, address):
        """A killed daemon resets its connections."""

    def settings(self, changes=None):
        proxmox = {"url": f"https://127.0.0.1:{self.server_port}", "token_file": str(self.token_file),
                   "ca_file": str(self.certificate), "state_storage": "local-lvm"}
        return merged({**QUICK_SETTINGS, "hypervisor": {"driver": "proxmox", "proxmox": proxmox}}, changes or {})

    def add(self, name, vmid=None, **config):
        vm = Vm(self, vmid or 100 + len(self.vms), name, config)
        self.vms = {**self.vms, vm.vmid: vm}
        return vm

    def check_quorum(self):
        if not self.quorate:
            raise Refusal("cluster not ready - no quorum?")

    def serve(self, method, path, form):
        if path == "qemu" and form == {"full": "1"}:
            return [vm.status() for vm in self.vms.values()]
        if path == "/api2/json/access/permissions" and form == {"path": f"/nodes/{NODE}"}:
            return {form["path"]: {"Sys.Audit": 0} if self.audits else {}}  # the value says whether it propagates
        if path == "tasks":
            return self.list_tasks(form)
        if path == "storage/local-lvm/status":
            return {"active": 1, "enabled": 1, "content": "rootdir,images", "avail": self.available}
        if found := re.fullmatch("storage/local/content/([^/]+)", path):
            return {"path": str(self.folder / os.path.basename(unquote(found[1]))), "format": "qcow2"}
        if found := re.fullmatch("tasks/([^/]+)/status", path):
            if self.lost_polls:
                self.lost_polls -= 1
                raise Refusal("Connection timed out", 596)
            return self.tasks[unquote(found[1])]
        if found := re.fullmatch(r"qemu/(\d+)/(.*)", path):
            if int(found[1]) not in self.vms:
                raise Refusal(f"Configuration file 'nodes/{NODE}/qemu-server/{found[1]}.conf' does not exist")
            return self.serve_vm(self.vms[int(found[1])], f"{method} {found[2]}", form)
        raise Refusal(f"Method '{method} {path}' not implemented", 501)

    def serve_vm(self, vm, call, form):
        if call == "GET config":
            fields = [*vm.config.items(), ("digest", vm.digest())]
            return dict(random.sample(fields, len(fields)))  # as Perl's hashes do
        if call == "PUT config":
            return vm.update(form)
        if call == "GET pending":
            return [{"key": key, "value": value, **({"pending": vm.pending[key]} if key in vm.pending else {})}
                    for key, value in vm.config.items()]
        if call == "GET status/current":
            return {**vm.status(), "ha": {"managed": int(vm.ha)}}
        if call == "GET agent/get-users":
            if vm.qemu != "running" or vm.users is None:
                raise Refusal("QEMU guest agent is not running")
            return {"result": vm.users}
        if call == "POST status/start":
            self.check_quorum()
        if call == "POST status/suspend" and (vm.ha or "hostpci0" in vm.config):
            raise Refusal("Cannot suspend HA managed VM, or one with a passed-through PCI device, to disk")
        if call in ("POST status/start", "POST status/suspend", "POST status/shutdown"):
            return self.begin_task(call.split("/")[1], vm, form)
        raise Refusal(f"Method '{call}' not implemented", 501)

    def list_tasks(self, form):
        return [task for upid, task in reversed(list(self.tasks.items()))
                if (self.audits or upid.endswith(f":{TOKEN_ID}:")) and task["id"] == form["vmid"]
                and task["starttime"] >= int(form["since"]) and ("endtime" in task or form.get("source") == "all")]

    def note_task(self, kind, vm, user="root@pam", ended_ago=None):
        """A task that is running, unless it ended so many seconds ago."""
        upid = f"UPID:{NODE}:{len(self.tasks):08X}:0:0:{kind}:{vm.vmid}:{user}:"
        then = int(time.time()) - (ended_ago or 0)
        self.tasks[upid] = {"upid": upid, "type": kind, "id": str(vm.vmid), "starttime": then,
                            **({"status": "running"} if ended_ago is None else {"status": "OK", "endtime": then})}
        return upid

    def begin_task(self, action, vm, form):
        upid = self.note_task(f"qm{action}", vm, TOKEN_ID)

        def work():
            try:
                getattr(vm, action)(form)
                result = self.task_result
            except Refusal as refusal:
                result = str(refusal)
            self.tasks[upid] = {**self.tasks[upid], "status": "stopped", "exitstatus": result,
                                "endtime": int(time.time())}
        threading.Timer(0.05, work).start()
        return upid
