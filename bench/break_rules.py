"""Shows that the simulation can fail: breaks each safety rule in turn, and expects the referee to name it.

    /usr/bin/python3 bench/break_rules.py

It edits the sources in place and puts each back, so run it on a clean checkout.
"""
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The rule, the file, the sound text, and what breaks it.
BREAKS = [
    ("rule 1", "collectors/presence/merge.cpp", "if (guest.doubt == Doubt::stale) return guest;", ""),
    ("rule 2", "collectors/presence/merge.cpp", "if (word.presence == Presence::connected) return word;", ""),
    ("rule 3", "agent/policy/wishes.cpp", "if (seen.activity != Activity::quiet) return leave(Cause::busy);", ""),
    ("rule 4", "agent/policy/decide.cpp", "image_bytes > budget_.save_room", "image_bytes < 0"),
    ("rule 5", "agent/daemon/desktops/stamps.cpp", "change != StampChange::none) return change;",
     "change == StampChange::late_write) return change;"),
    ("rule 6", "agent/daemon/desktops/stopper.cpp", "self->look_again();", "self->act();"),
    ("rule 7", "agent/policy/wishes.cpp", "settings.mode == Mode::observe)", "settings.desktops.size() > 99)"),
    ("rule 8", "agent/daemon/desktops/starter.cpp", "desktop.state.retry_start_at = context_.now().uptime + pause;",
     "desktop.state.retry_start_at = context_.now().uptime + 9999 * pause;"),
    ("rule 9", "agent/policy/wishes.cpp", "is_paused(state.standing)", "state.standing == Standing::releasing"),
    ("rule 10", "agent/daemon/desktops/explain.cpp",
     '"{} sees a user", name_of(desktop.verdict.source, source_phrases)', '"{} is there", desktop.last_user'),
    ("savings", "agent/daemon/records/ledger.cpp", "savings.asleep_hours += hours;",
     "savings.asleep_hours += 1.1 * hours;"),
]


def first_violation(rule: str) -> str | None:
    environment = {**os.environ, "ROUSE_UNITY": "OFF"}
    subprocess.run([ROOT / "dev", "build", "test_scenarios_daemon"], env=environment, check=True, capture_output=True)
    done = subprocess.run([ROOT / "build/tests/test_scenarios_daemon", "--test-case=among random*", "--abort-after=1"],
                          capture_output=True, text=True)
    return next((line for line in done.stdout.splitlines() if line.startswith(rule + ":")), None)


def main() -> None:
    missed = 0
    for rule, name, sound, broken in BREAKS:
        file = ROOT / name
        text = file.read_text()
        if text.count(sound) != 1:
            sys.exit(f"{name} no longer holds: {sound}")
        try:
            file.write_text(text.replace(sound, broken))
            violation = first_violation(rule)
        finally:
            file.write_text(text)
        missed += violation is None
        print(violation or f"{rule}: NOT CAUGHT", flush=True)
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
