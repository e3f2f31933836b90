# Rouse's settings. After an edit: rouse check, and then systemctl reload rouse.
# Lines that start with "#" and no space show a default or an example. `rouse check --reference` lists every key.

# observe learns and reports what it would have saved, and stops nothing.
# enforce acts. It also needs wake.via and backups, below.
mode: observe

# The guests that are desktops, by name. Rouse leaves all others alone. The first match wins, and an entry can override
# the zone, the calendar, the windows, presence.ways_in, presence.ignore_users and any key of policy.
desktops:
  - match: "vdi-*"
#  - match: "night-*"
#    timezone: Asia/Manila
#    calendar: {working_hours: "Mon-Fri 22:00-06:00"}
#    policy: {ready: 98%}

# How users get a sleeping desktop woken: api (a broker calls it), wake-on-lan, front or manual.
#wake:
#  via: [api]

# When backups run, so that desktops are awake for them: none, or windows such as ["Sun 01:00-04:00"].
#backups: none

#policy:
#  ready: 95%                # the share of logons that should find their desktop ready
#  busy: {cpu: 25%, disk: 1MiB/s, network: 100KiB/s, window: 10m}
#  after_logoff: {wait: 10m, action: save}
#  after_disconnect: {wait: 30m, action: save}

#timezone: Europe/Amsterdam  # the default is the host's
#calendar:
#  working_hours: "Mon-Fri 07:00-18:30"
#  holidays: [2027-12-24..2027-12-31]  # dates, ranges and .ics files
#patching: ["Wed 22:00-02:00"]

#price: {per_hour: 0.06, currency: EUR}

#hypervisor: {driver: libvirt, uri: "qemu:///system"}
#http: {listen: "127.0.0.1:9747"}
#state_dir: /var/lib/rouse
