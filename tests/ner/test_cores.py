import subprocess
import sys

import pytest

PROGRAM = """
import os
from ner.runtime.cores import map_with_fork

parent = os.getpid()

def work(number):
    if number == 3:
        {statement}
    return number, os.getpid() == parent

for number, is_here in map_with_fork(work, range(5)):
    print(number, "here" if is_here else "there", end=" ")
"""


@pytest.mark.parametrize(
    ("statement", "printed", "errors"),
    [
        ("pass", "0 here 1 there 2 here 3 there 4 here ", 0),
        ("os.getpid() == parent or os._exit(1)", "0 here 1 there 2 here 3 here 4 here ", 0),
        ("1 / 0", "0 here 1 there 2 here ", 1),
    ],
)
def test_a_fork_shares_the_work_and_its_failure_loses_nothing(statement, printed, errors):
    ran = subprocess.run([sys.executable, "-c", PROGRAM.format(statement=statement)], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr.count("Traceback"), ran.returncode) == (printed, errors, errors)
