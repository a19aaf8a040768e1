"""The languages of the pages. Each `.po` file is compiled in memory, so no catalogue on disk can go stale."""

from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from flask import Flask, request
from flask.json.provider import DefaultJSONProvider
from flask_babel import Babel, Domain, format_decimal, get_locale

from ner.messages import Audience, Message

_FOLDER = Path(__file__).parents[1] / "translations"
#: For each language, its `.po` files: one for each part of the product.
SOURCES = {folder.name: sorted(folder.glob("*.po")) for folder in sorted(_FOLDER.iterdir())}
LANGUAGES = ("en", *SOURCES)
COOKIE = "language"


def language_for(tag: str) -> str | None:
    """The language that serves a tag such as `zh-Hans-CN`. Readers of traditional Mongolian may not know Cyrillic."""
    parts = tag.lower().replace("-", "_").split("_")
    if parts[:2] in (["mn", "mong"], ["mn", "cn"]):
        return None
    known = {code.lower(): code for code in LANGUAGES}
    return known.get("_".join(parts)) or known.get(parts[0])


def read_catalogues(language: str) -> Iterator[tuple[Path, Catalog]]:
    for path in SOURCES.get(language, ()):
        with path.open("rb") as source:
            yield path, read_po(source)


@cache
def translations(language: str) -> NullTranslations:
    """What is not translated, or only fuzzily, stays English."""
    if language not in SOURCES:
        return NullTranslations()
    (catalogue, *others), compiled = (each for _, each in read_catalogues(language)), BytesIO()
    for entry in (entry for other in others for entry in other if entry.id):
        catalogue[entry.id] = entry
    write_mo(compiled, catalogue)
    compiled.seek(0)
    return Translations(compiled)


def render_message(message: Message) -> str:
    """A message in the language of the request. The API's English is that of the commands, with their advice."""
    language = str(get_locale())
    on_page = request.blueprint != "api" or language != "en"
    return message.render(Audience(translations(language), format_decimal, on_page))


class _MessageJsonProvider(DefaultJSONProvider):
    @staticmethod
    def default(value: object) -> object:
        return render_message(value) if isinstance(value, Message) else DefaultJSONProvider.default(value)


class _CatalogueDomain(Domain):  # type: ignore[misc]
    def get_translations(self) -> NullTranslations:
        return translations(str(get_locale()))


def set_up_languages(app: Flask) -> None:
    """Answer each request in the language that its sender chose, or else in the one that their browser prefers."""
    Babel(app, locale_selector=_requested_language).domain_instance = _CatalogueDomain()
    app.json = _MessageJsonProvider(app)


def _requested_language() -> str | None:
    # Not `best_match`, which prefers a last choice that matches exactly to a first choice such as fr-CM.
    preferences = [request.cookies.get(COOKIE, ""), *request.accept_languages.values()]
    return next(filter(None, map(language_for, preferences)), None)
