"""Saying what to install."""

from importlib.util import find_spec

from ner.errors import UserError


def require(setting: str, *modules: str) -> None:
    """Refuse a setting whose modules are missing, without loading them."""
    if not all(map(find_spec, modules)):
        raise UserError(
            f"The setting `{setting}` needs {' and '.join(modules)}. Install them with `pip install '.[neural]'` "
            "in brat-assist's folder, or remove the setting."
        )
