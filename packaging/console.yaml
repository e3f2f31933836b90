# Settings of Rouse's console. After an edit: rouse console --check, and then systemctl reload rouse-console.
# Lines that start with "#" and no space show a default or an example.

# The hosts to poll. The console needs a copy of one token of each: with its read.token it only looks, and with its
# admin.token it can also pass on wake and hold. The user rouse-console must be able to read these files.
hosts:
#  - name: rack-1
#    url: https://rack-1.example.org:9747
#    token_file: /etc/rouse/tokens/rack-1.token
#  - https://rack-2.example.org:9747

# For hosts that name none of their own.
#token_file: /etc/rouse/tokens/fleet.token
#ca_file: /etc/rouse/fleet-ca.pem  # who signed the hosts' certificates; the default is the system's authorities

#poll: 10s
#timeout: 5s

# Beyond loopback it needs tls, with a certificate and key or with by_proxy: true.
#http:
#  listen: 127.0.0.1:9748
#  tls: {certificate: /etc/rouse/console.pem, key: /etc/rouse/console.key}

# Holds the console's own admin.token and read.token, made at its first start.
#state_dir: /var/lib/rouse-console
