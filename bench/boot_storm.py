"""Times a wake request in the middle of a crowd of real guests that are all due at once, with pacing on and off.

    /usr/bin/python3 bench/boot_storm.py [GUESTS]

The guests are shut down, so each start is a whole boot.
"""
import sys
import time
from typing import Any

from running import Rig, daemon_on, until


def powers(daemon: Any) -> list[str]:
    return [desktop["power"] for desktop in daemon.get("desktops")["desktops"] if desktop["name"] != "asked"]


def storm(daemon: Any, crowd: int, paced: bool) -> float:
    until(lambda: daemon.get("status")["desktops"]["asleep"] == crowd + 1, timeout=300)
    due = (time.time() + (9 * crowd if paced else 15)) // 60 * 60 + 60
    window = "-".join(time.strftime("%H:%M", time.gmtime(moment)) for moment in (due, due + 600))
    daemon.reload({"pacing": {"enabled": paced}, "desktops": ["asked", {"match": "*", "always_on": window}]})
    until(lambda: powers(daemon).count("asleep") <= crowd / 2, timeout=600)
    start = time.time()
    daemon.post("desktops/asked/wake?wait=5m")
    waited = time.time() - start
    until(lambda: powers(daemon).count("running") == crowd, timeout=600)
    spare = due - time.time()
    print(f"pacing {'on' if paced else 'off'}: the wake took {waited:.1f} s; the last of {crowd} planned guests was "
          f"ready {abs(spare):.0f} s {'before' if spare > 0 else 'after'} it was due", flush=True)
    daemon.reload({"pacing": {"enabled": True}, "desktops": ["*"]})
    return waited


def main() -> None:
    crowd = int(sys.argv[1]) if len(sys.argv) > 1 else 8
    rig = Rig()
    try:
        guests = rig.boot("asked", *(f"crowd{number}" for number in range(crowd)))
        policy = {"after_logoff": {"action": "shutdown"}, "after_wake": "1s", "stops_per_day": 100}
        with daemon_on(rig.settings({"policy": policy})) as daemon:
            for guest in guests:
                guest.log_on()
            daemon.start()
            for guest in guests:
                daemon.await_desktop(guest.name, presence="connected")
                guest.log_off()
            # A first morning, from which it learns how long a start takes.
            until(lambda: daemon.get("status")["desktops"]["asleep"] == crowd + 1, timeout=300)
            daemon.cli("release")
            daemon.cli("resume")
            print(f"ratio: {storm(daemon, crowd, True) / storm(daemon, crowd, False):.2f}")
    finally:
        rig.close()


if __name__ == "__main__":
    main()
