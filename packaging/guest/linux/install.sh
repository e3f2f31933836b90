#!/bin/sh
# Installs the presence hook in a Linux desktop. The token comes on standard input, out of sight of other users.
set -eu
if [ $# -lt 1 ] || [ $# -gt 2 ]; then
  echo "usage: $0 https://HOST:9747 [CA_FILE] < TOKEN_FILE" >&2
  exit 2
fi
token=$(tr -d '[:space:]')
[ -n "$token" ] || { echo "$0: give the output of \"rouse token --desktop NAME\" on standard input" >&2; exit 2; }
here=$(dirname "$0")

[ $# -eq 1 ] || install -m 644 "$2" /etc/rouse-presence-ca.pem
install -D -m 755 "$here/rouse-presence.py" /usr/local/bin/rouse-presence
install -m 644 "$here/rouse-presence.service" /etc/systemd/system/
install -m 600 /dev/null /etc/rouse-presence.conf
cat >/etc/rouse-presence.conf <<END
ROUSE_URL=$1
ROUSE_TOKEN=$token
ROUSE_CA_FILE=${2:+/etc/rouse-presence-ca.pem}
ROUSE_RDP_PORT=${ROUSE_RDP_PORT:-3389}
END
systemctl enable rouse-presence.service
systemctl restart rouse-presence.service
