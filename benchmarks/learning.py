"""How quickly and how well the CRF learns: `python -m benchmarks.learning [PART...]`.

Every part uses the `text` task on the Cyrillic news. Times are processor time.
"""

from benchmarks import learning_effort, learning_speed, learning_tagging
from benchmarks.harness import run_parts

PARTS = {
    "incremental": learning_speed.incremental,
    "tag": learning_tagging.tag,
    "scale": learning_speed.scale,
    "ranking": learning_effort.ranking,
    "calibration": learning_effort.calibration,
    "effort": learning_effort.effort,
}


if __name__ == "__main__":
    run_parts(PARTS, __doc__)
