"""The languages of the pages. Each `.po` file is compiled in memory, so no catalogue on disk can go stale."""

from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from flask import Flask, request
from flask_babel import Babel, Domain, get_locale

SOURCES = {path.parents[1].name: path for path in sorted(Path(__file__).parent.glob("translations/*/*/messages.po"))}
LANGUAGES = ("en", *SOURCES)
COOKIE = "language"


@cache
def translations(language: str) -> NullTranslations:
    """What is not translated, or only fuzzily, stays English."""
    if language not in SOURCES:
        return NullTranslations()
    compiled = BytesIO()
    with SOURCES[language].open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return Translations(compiled)


class _Messages(Domain):  # type: ignore[misc]
    def get_translations(self) -> NullTranslations:
        return translations(str(get_locale()))


def translate(app: Flask) -> None:
    """Answer each request in the language that its sender chose, or else in the one that their browser prefers."""
    Babel(app, locale_selector=_wanted).domain_instance = _Messages()


def _wanted() -> str | None:
    # Not `best_match`, which prefers a last choice that matches exactly to a first choice such as fr-CM.
    wishes = (request.cookies.get(COOKIE, ""), *(tag.replace("-", "_") for tag in request.accept_languages.values()))
    return next((code for wish in wishes for code in (wish, wish.partition("_")[0]) if code in LANGUAGES), None)
