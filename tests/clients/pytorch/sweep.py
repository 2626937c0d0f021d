"""Compares each operator of PyTorch's OpInfo database that takes f32 with PyTorch's CPU path.

Verdicts are appended to the log, and an operator that has one there is not run again.
"""

import argparse
import collections
import subprocess
import sys
from pathlib import Path

STARTED, AGREES, DIFFERS, FAILS = "started", "agrees", "differs", "fails"
LEAST_AGREEING = 0.98


class Log:
    def __init__(self, path):
        self.path = Path(path)
        self.path.touch()

    def read(self):
        """The last verdict on each operator, with its reason."""
        rows = (line.split("\t") for line in self.path.read_text().splitlines())
        return {name: (verdict, reason) for name, verdict, reason in rows}

    def append(self, name, verdict, reason=""):
        with self.path.open("a") as out:
            print(name, verdict, " ".join(reason.split())[:400], sep="\t", file=out)


def options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Log)
    parser.add_argument("--samples", type=int, default=12, help="the most that an operator gets")
    parser.add_argument("--only", default="", metavar="PATTERN", help="for the operators' names")
    return parser.parse_args()


def run_all(log):
    """A fault or a crash costs one operator, since another process takes over."""
    while True:
        before = log.read()
        status = subprocess.call([sys.executable, Path(__file__).with_name("operators.py"), *sys.argv[1:]])
        if status == 0:
            return
        after = log.read()
        if after == before:
            sys.exit(status)
        for name, (verdict, _) in after.items():
            if verdict == STARTED:
                log.append(name, FAILS, f"the process ended with status {status}")


def report(verdicts):
    for name, (verdict, reason) in sorted(verdicts.items()):
        if verdict != AGREES:
            print(f"{name} {verdict}: {reason}")
    counts = collections.Counter(verdict for verdict, _ in verdicts.values())
    print(f"{len(verdicts)} operators: {counts[AGREES]} agree, {counts[DIFFERS]} differ, {counts[FAILS]} fail")
    return counts[DIFFERS] == 0 and counts[AGREES] >= LEAST_AGREEING * len(verdicts) > 0


if __name__ == "__main__":
    chosen = options()
    run_all(chosen.log)
    sys.exit(not report(chosen.log.read()))
