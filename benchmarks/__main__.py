"""`python -m benchmarks [TOPIC...]` prints the table."""

import sys
from importlib import import_module

TOPICS = ("models", "readers", "pipeline", "stories", "backfill", "warehouse", "explorer")

if __name__ == "__main__":
    for topic in sys.argv[1:] or TOPICS:
        print(f"\n{topic}")
        for figure in import_module(f"benchmarks.{topic}").measure():
            print(
                f"  {figure.what:<80} {figure.value:>12,.{0 if figure.value >= 100 else 2}f} {figure.unit}", flush=True
            )
