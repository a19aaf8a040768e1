"""Saying which of the package's extras to install."""

from importlib.util import find_spec

from ner.errors import UserError

_EXTRA_OF = {"torch": "neural", "transformers": "neural", "gensim": "clusters", "sklearn": "clusters"}


def require(what: str, *modules: str) -> None:
    """Refuse a setting or a command whose modules are missing, without loading them."""
    if missing := [module for module in modules if not find_spec(module)]:
        raise UserError(
            f"`{what}` needs {' and '.join(missing)}. Run `pip install '.[{_EXTRA_OF[missing[0]]}]'` "
            "in brat-assist's folder, or do without it."
        )
