"""How quickly and how well the CRF learns: `python -m benchmarks.learning [PART...]`.

Every part uses the `text` task on the Cyrillic news. Times are processor time.
"""

import argparse

from benchmarks import learning_effort, learning_speed, learning_tagging

PARTS = {
    "incremental": learning_speed.incremental,
    "tag": learning_tagging.tag,
    "scale": learning_speed.scale,
    "ranking": learning_effort.ranking,
    "calibration": learning_effort.calibration,
    "effort": learning_effort.effort,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part is called {min(unknown)}")
    for part in parts:
        PARTS[part]()


if __name__ == "__main__":
    main()
