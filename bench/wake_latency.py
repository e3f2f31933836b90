"""Times wakes on the demo: from sending the request until the answer that the desktop is ready. That includes the
hypervisor's call, so it bounds the time until that call from above.

    /usr/bin/python3 bench/wake_latency.py [DESKTOPS]
"""
import sys
import time

from running import Client, daemon_on, until


def main() -> None:
    desktops = int(sys.argv[1]) if len(sys.argv) > 1 else 500
    with daemon_on(demo=["--desktops", desktops]) as demo:
        demo.start()
        until(lambda: "The logon models were trained." in demo.log(), timeout=900, pause=1)
        until(lambda: demo.get("status")["desktops"]["asleep"] > desktops / 3, timeout=300, pause=1)
        time.sleep(10)
        client = Client(demo.url, demo.token("admin"))
        times = []
        for desktop in demo.get("desktops")["desktops"]:
            if desktop["power"] == "asleep":
                times.append(1000 * client.seconds("POST", f"/api/v1/desktops/{desktop['name']}/wake?wait=30s"))
                time.sleep(0.07)
        times.sort()
        print(f"{len(times)} wakes among {desktops} desktops: median {times[len(times) // 2]:.1f} ms, "
              f"99th percentile {times[int(0.99 * len(times))]:.1f} ms, longest {times[-1]:.1f} ms")


if __name__ == "__main__":
    main()
