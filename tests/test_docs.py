import re
from pathlib import Path

import click
import pytest

from server import settings
from server.cli import cli
from server.tasks import TASKS, task_class

ROOT = Path(__file__).parents[1]
COMMANDS, SETTINGS = (ROOT / "docs/reference.md").read_text().split("## Settings")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def rows(text):
    return [line.split("|")[1:-1] for line in text.splitlines() if line.startswith("| `")]


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")
        else:
            flags = (flag for each in command.params for flag in (*each.opts, *each.secondary_opts))
            yield prefix + name, {flag for flag in flags if flag.startswith("--")}


def test_the_reference_has_exactly_the_commands_and_their_options():
    listed = {re.match(r" `([a-z ]*[a-z])", row[0])[1]: set(re.findall(r"--[\w-]+", row[1])) for row in rows(COMMANDS)}
    assert listed == dict(commands(cli))


def test_the_reference_has_exactly_the_settings_and_their_defaults():
    listed = {row[0].strip(" `"): row[-2] for row in rows(SETTINGS)}
    models = (settings.Settings, settings.CollectionSettings, *map(task_class, TASKS))
    fields = [(name, field.default) for model in models for name, field in model.model_fields.items()]
    assert set(listed) == {name for name, _ in fields} - {"collections"}
    for name, default in fields:
        if isinstance(default, str | int | float):
            assert f"`{str(default).lower()}`" in listed[name].replace('"', "").lower(), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_between_pages_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}
