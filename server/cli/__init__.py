"""The `brat-assist` command. Each module below adds commands to `root.cli`, and imports heavy code inside them."""

import pkgutil
from importlib import import_module

from server.cli.root import cli

for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    import_module(_module.name)


def main() -> None:
    cli(prog_name="brat-assist")
