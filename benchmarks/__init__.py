"""Accuracy, speed and memory, each beside a peer measured in the same run."""

import os

# As the command does. BLAS's idle threads would count as processor time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
