"""The limit on failed logins."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping

from server.team.accounts import folded

#: In seconds.
WINDOW = 600
#: Failures within the window. The first is the lowest, so that one stranger cannot lock a name's owner out.
PER_NAME_AND_ADDRESS, PER_ADDRESS, PER_NAME = 10, 50, 100


class Throttle:
    """Every attempt counts as a failure until `forgive` is called, so that attempts in parallel gain nothing.

    `password_versions` gives a value for each account that changes with its password. Failures from before a new
    password do not count against that account, whichever process set it.
    """

    def __init__(self, password_versions: Callable[[], Mapping[str, str]] = dict) -> None:
        self._password_versions = password_versions
        #: When each folded name was first seen with its present password.
        self._first_seen: dict[tuple[str, str], float] = {}
        self._lock = threading.Lock()
        self._failures: deque[tuple[float, str, str]] = deque()

    def attempt(self, name: str, address: str) -> int:
        """Count an attempt and return 0, or else the seconds until the next one is allowed."""
        with self._lock:
            name, now, password_versions = folded(name), time.monotonic(), self._password_versions()
            self._first_seen = {key: self._first_seen.get(key, now) for key in password_versions.items()}
            since = self._first_seen.get((name, password_versions.get(name, "")), -math.inf)
            while self._failures and self._failures[0][0] <= now - WINDOW:
                self._failures.popleft()
            failures = [failure for failure in self._failures if failure[0] >= since]
            by_name = [when for when, who, _ in failures if who == name]
            by_address = [when for when, _, where in failures if where == address]
            by_both = [when for when, *key in failures if key == [name, address]]
            limits = (by_both, PER_NAME_AND_ADDRESS), (by_address, PER_ADDRESS), (by_name, PER_NAME)
            if reached := [times[-limit] for times, limit in limits if len(times) >= limit]:
                return math.ceil(max(reached) + WINDOW - now)
            self._failures.append((now, name, address))
            return 0

    def forgive(self, name: str, address: str) -> None:
        """Forget the failures of somebody who has now given the right password."""
        key = folded(name), address
        with self._lock:
            self._failures = deque(failure for failure in self._failures if failure[1:] != key)
