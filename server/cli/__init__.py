"""The `brat-assist` command. Each module here adds commands to `root.cli`, and imports heavy code only inside them."""

import pkgutil
from importlib import import_module

from server.cli.root import cli

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def main() -> None:
    cli(prog_name="brat-assist")
