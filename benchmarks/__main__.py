"""Every benchmark that needs no download, one after another: `make bench`, or `make bench ONLY="live corpus"`."""

import subprocess
import sys

from benchmarks.harness import run_parts

MODULES = (
    *("projection", "projection_bibles", "projection_speed", "mongolian", "menksoft"),
    *("learning", "mistakes", "live", "commands"),
    *("plugin_keys", "plugin_chapters", "plugin_names", "plugin_reading", "plugin_speed"),
    *("dashboard", "features", "corpus", "safety_load", "safety_kills", "ewondo_paper"),
)


def run(module: str) -> None:
    """In a process of its own, so that one's memory and caches do not count for the next."""
    print(f"\n== {module}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{module}"], check=True)


if __name__ == "__main__":
    run_parts({module: lambda module=module: run(module) for module in MODULES}, __doc__)
