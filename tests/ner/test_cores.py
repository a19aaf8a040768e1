import subprocess
import sys

import pytest

PROGRAM = """
import os
from ner.runtime.cores import {mapper}

parent = os.getpid()

def work(number):
    if number == 3:
        {statement}
    return number, os.getpid() == parent

for number, is_here in {mapper}(work, range(5)):
    print(number, "here" if is_here else "there", end=" ")
"""


@pytest.mark.parametrize(
    ("mapper", "statement", "printed", "errors"),
    [
        ("map_with_fork", "pass", "0 here 1 there 2 here 3 there 4 here ", 0),
        ("map_with_fork", "os.getpid() == parent or os._exit(1)", "0 here 1 there 2 here 3 here 4 here ", 0),
        ("map_with_fork", "1 / 0", "0 here 1 there 2 here ", 1),
        ("map_ahead", "pass", "0 there 1 there 2 there 3 there 4 there ", 0),
        ("map_ahead", "os.getpid() == parent or os._exit(1)", "0 there 1 there 2 there 3 here 4 here ", 0),
        ("map_ahead", "1 / 0", "0 there 1 there 2 there ", 1),
    ],
)
def test_a_fork_shares_the_work_and_its_failure_loses_nothing(mapper, statement, printed, errors):
    program = PROGRAM.format(mapper=mapper, statement=statement)
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (ran.stdout, ran.stderr.count("Traceback"), ran.returncode) == (printed, errors, errors)
