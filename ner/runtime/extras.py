"""Saying which of the package's extras to install."""

from importlib.util import find_spec

from ner.errors import UserError
from ner.messages import Message, joined

_EXTRA_OF = {"torch": "neural", "transformers": "neural", "gensim": "clusters", "sklearn": "clusters"}


def require(what: str, *modules: str) -> None:
    """Refuse a setting or a command whose modules are missing, without loading them."""
    if missing := [module for module in modules if not find_spec(module)]:
        raise UserError(
            "`%(what)s` needs %(modules)s.",
            what=what,
            modules=Message("%(first)s and %(second)s", first=joined(missing[:-1], ", "), second=missing[-1])
            if missing[1:]
            else missing[0],
            terminal=f"Run `pip install '.[{_EXTRA_OF[missing[0]]}]'` in brat-assist's folder, or do without it.",
            page=Message(
                "Have brat-assist's “%(extra)s” extra installed, or do without it.", extra=_EXTRA_OF[missing[0]]
            ),
        )
