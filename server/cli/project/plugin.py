"""`plugin install` and `plugin remove`."""

from pathlib import Path

import click

from server.cli.root import cli, say

_brat = click.argument("brat", metavar="BRAT_DIR", type=Path)


@cli.group()
def plugin() -> None:
    """Put the review keys into a Brat that somebody else runs. `serve` needs none of this."""


@plugin.command()
@_brat
@click.option("--language", default="en", show_default=True, help="The language of the plugin's texts: fr, mn or zh.")
def install(brat: Path, language: str) -> None:
    """Install or update the plugin in BRAT_DIR, the folder that holds Brat's index.xhtml."""
    from brat_plugin import install as installer
    from server.web.catalogue.plugin_strings import plugin_strings

    installer.install(brat, plugin_strings(language))
    say(f"The plugin is installed in {brat}. Annotators get it when they reload Brat's page.")


@plugin.command()
@_brat
def remove(brat: Path) -> None:
    """Take the plugin out of BRAT_DIR, leaving Brat as it was."""
    from brat_plugin import install as installer

    say(f"The plugin is removed from {brat}." if installer.remove(brat) else f"{brat} does not have the plugin.")
