"""The headline and the article of a saved web page.

Libraries that find the main content delete U+202F, U+180E or private-use letters, so this is written on lxml.
"""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml import etree

from ner.errors import UserError

MAX_TAGS = 200_000
_DECLARATION = re.compile(
    rb"""<(?:meta\b[^<>]{0,200}?charset|\?xml\b[^<>]{0,50}?encoding)\s*=\s*["']?\s*([\w-]+)""", re.I
)
_BLOCKS = {
    *("address", "article", "blockquote", "body", "br", "center", "dd", "div", "dl", "dt", "figure", "form", "header"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "main", "ol", "p", "pre", "section", "table", "td", "th", "ul"),
}
_UNSEEN = {"button", "head", "iframe", "noscript", "rt", "script", "select", "style", "svg", "template", "textarea"}
_FURNITURE = {"aside", "dialog", "figcaption", "footer", "menu", "nav"}
#: Words in a class, an ID or a role. `setgegdel` is Mongolian for a comment.
_COMMENTS = re.compile(r"comment(?!ary)|setgegdel|disqus|\brepl(y|ies)\b")
_COMMENTS_HEADING = re.compile(r"[\d\s]*(comment(aire)?s?|сэтгэгд\w+( үлдээх)?|комментари\w+|评论)[\d\s():]*", re.I)
_AROUND = re.compile(
    r"menu|sidebar|footer|breadcrumb|related|recommend|popular|advert|cookie|newsletter|pagination|copyright|"
    r"\b(nav(bar|igation)?|banner|ads?|share|sharing|social|tags|widget|byline|meta|date|author|caption|"
    r"complementary|contentinfo)\b"
)
_HIDDEN = re.compile(r"display\s*:\s*none")
#: A block adds to its container's claim to be the article only by what it has beyond this many characters.
_SHORT = 15
#: A container gives way to one inside it that has this share of its claim.
_NEARLY_ALL = 0.85


class _Block(NamedTuple):
    """A run of text, how many of its characters are in links, and the element that it stands in."""

    text: str
    linked: int
    parent: Any


def declared_encoding(content: bytes) -> str | None:
    """What the page says of itself, as a browser takes it."""
    if content.startswith(codecs.BOM_UTF8) or not (found := _DECLARATION.search(content, 0, 65536)):
        return None
    name = found[1].decode().lower()
    return {"iso-8859-1": "cp1252", "us-ascii": "cp1252", "gb2312": "gb18030", "utf-16": "utf-8"}.get(name, name)


def article(text: str, label: str) -> list[str]:
    """The headline and the paragraphs, or nothing if the page has no article. No entity or address is looked up."""
    if text.count("<") > MAX_TAGS:
        raise UserError(f"{label} has more than {MAX_TAGS:,} tags. Save the article alone, or as plain text.")
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(text.encode() or b" ", parser)
    if any(error.level == etree.ErrorLevels.FATAL and "depth" in error.message for error in parser.error_log):
        raise UserError(f"{label} nests its elements too deeply to be read whole. Save the article as plain text.")
    if page is None:
        return []
    heading, headline = _headline(page)
    marked = page.xpath("//*[@itemprop='articleBody']")
    blocks = list(_blocks(page, _furniture(page, [*marked, *([heading] if heading is not None else [])])))
    inside = {element for top in marked or [_container(blocks, page)] for element in top.iter()}
    body = [block.text for block in blocks if block.parent in inside and 2 * block.linked <= len(block.text)]
    if headline in body[:5]:
        body = body[body.index(headline) + 1 :]
    return [headline, *body] if headline and body else body


def _words(text: str) -> str:
    return re.sub(r"[ \t\r\n\f]+", " ", text).strip(" \xa0\ufeff")


def _headline(page: Any) -> tuple[Any, str]:
    """The heading that the page's title repeats, or else the article's, or else the title. With its element."""
    titles = [_words(title) for title in page.xpath("//meta[@property='og:title']/@content | //head/title/text()")]
    headings = [(each, words) for each in page.iter("h1", "h2", "h3") if (words := _words("".join(each.itertext())))]
    repeated = [pair for pair in headings[:200] if any(pair[1] in title for title in titles[:5])]
    best = max(reversed(repeated), key=lambda pair: len(pair[1]), default=None)
    first_rank = [pair for pair in headings if pair[0].tag == "h1"]
    own = next((pair for pair in first_rank if any(True for _ in pair[0].iterancestors("article", "main"))), None)
    if best and (own is None or len(best[1]) > len(own[1])):
        own = best
    return own or (first_rank[-1] if first_rank else (None, min(titles, key=len, default="")))


def _furniture(page: Any, anchors: list[Any]) -> set[Any]:
    """The elements to pass over. One that holds the headline is none, nor is a wrapper round most of the prose."""
    kept = {element for anchor in anchors for element in (anchor, *anchor.iterancestors())} | {page, *page}
    sure, likely = set(), set()
    for element in page.iter(etree.Element):
        names = " ".join(element.get(key, "") for key in ("class", "id", "role")).lower().replace("_", " ")
        hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))
        around = hidden or element.tag in _FURNITURE or _COMMENTS.search(names)
        if element.tag in _UNSEEN or (around and element not in kept):
            sure.add(element)
        elif element not in kept and (element.tag == "header" or _AROUND.search(names)):
            likely.add(element)
    for heading in page.iter("h2", "h3", "h4", "h5"):
        if heading not in sure and _COMMENTS_HEADING.fullmatch("".join(heading.itertext())):
            sure |= {heading, *heading.itersiblings()} - kept
    claims = _claims(list(_blocks(page, sure)), page)
    return sure | {element for element in likely if 3 * claims[element] <= 2 * claims[page]}


def _blocks(page: Any, skipped: set[Any]) -> Iterator[_Block]:
    pieces: list[str] = []
    linked, links, parents = 0, 0, [page]
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        opens = event == "start"
        if element.tag in _BLOCKS or element is page:
            if words := _words("".join(pieces)):
                yield _Block(words, linked, parents[-1])
            pieces, linked = [], 0
            if opens:
                parents.append(element)
            else:
                parents.pop()
        if element.tag == "a" and element.get("href") is not None:
            links += 1 if opens else -1
        if opens and element in skipped:
            walk.skip_subtree()
        elif piece := element.text if opens else element.tail:
            pieces.append(piece)
            linked += len(piece.strip()) if links else 0


def _claims(blocks: list[_Block], page: Any) -> Counter[Any]:
    """For each element, the prose in it less its links."""
    claims: Counter[Any] = Counter()
    for text, linked, parent in blocks:
        claims[parent] += max(len(text) - 2 * linked - _SHORT, 0)
    for element in reversed(list(page.iterdescendants())):
        claims[element.getparent()] += claims[element]
    return claims


def _container(blocks: list[_Block], page: Any) -> Any:
    """The innermost element that holds nearly all the prose. A single paragraph is never chosen over its parent."""
    claims = _claims(blocks, page)
    best = page
    while inner := [child for child in best if claims[child] > _NEARLY_ALL * claims[best]]:
        if best.tag == "article" or inner[0].tag in ("p", "blockquote", "ul", "ol", "pre"):
            break
        best = inner[0]
    return best
