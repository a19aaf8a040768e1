"""The types of the projector's arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
#: A model's arrays, by the keys under which they are stored.
Arrays = Mapping[str, NDArray[Any]]
