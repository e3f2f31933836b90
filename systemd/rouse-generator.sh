#!/bin/sh
# A systemd generator. Proxmox VE runs its guests in qemu.slice, and Rouse's probes must compete beside them.
set -eu
drop_ins=$1/rouse.service.d
# A pattern only reads /etc. A stat of /etc/pve, a FUSE mount, could hang, and systemd's reload with it.
set -- /etc/pv[e]
[ "$1" = /etc/pve ] || exit 0
mkdir -p "$drop_ins"
# It sorts before the override.conf of "systemctl edit", which so has the last word.
printf '[Service]\nSlice=qemu.slice\n' >"$drop_ins/10-proxmox.conf"
