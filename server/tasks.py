"""The registry of tasks. This is the only place where the server names one; all else asks the `Task`."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ner.task import Task

#: For each name that the settings may use, its class. Each has a folder of that name in `annotation-conf`.
TASKS = {
    "projection": "projector.task:ProjectionTask",
    "mongolian": "mongolian.task:MongolianTask",
    "text": "ner.text:TextTask",
}


def task_class(name: str) -> "type[Task]":
    found: type[Task] = resolve_name(TASKS[name])
    return found
