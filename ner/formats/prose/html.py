"""The headline and the article of a saved web page.

Libraries that find the main content delete U+202F, U+180E or private-use letters, so this is written on lxml.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import takewhile, zip_longest
from typing import Any, NamedTuple

from lxml import etree

from ner.errors import UserError
from ner.formats.prose.plain import split_sentences
from ner.formats.reading import Contents, InputFile
from ner.messages import Message

MAX_TAGS = 200_000
_BLOCKS = {
    *("address", "article", "blockquote", "body", "br", "center", "dd", "div", "dl", "dt", "figure", "form", "header"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "main", "ol", "p", "pre", "section", "table", "td", "th", "ul"),
}
_INVISIBLE_TAGS = {
    "button",
    "head",
    "iframe",
    "noscript",
    "rt",
    "script",
    "select",
    "style",
    "svg",
    "template",
    "textarea",
}
_BOILERPLATE_TAGS = {"aside", "dialog", "figcaption", "footer", "menu", "nav"}
#: Words in a class, an ID or a role. `setgegdel` is Mongolian for a comment.
_COMMENTS = re.compile(r"comment(?!ary)|setgegdel|disqus|\brepl(y|ies)\b")
_COMMENTS_HEADING = re.compile(r"[\d\s]*+(comment(aire)?s?|сэтгэгд\w+( үлдээх)?|комментари\w+|评论)[\d\s():]*", re.I)
#: The notice that Mongolian sites put above their comments: they "take no responsibility" for them.
_DISCLAIMER = re.compile(r"сэтгэгд\w+ .{0,60}хариуцлага хүлээхгүй", re.I)
_BOILERPLATE_NAMES = re.compile(
    r"menu|sidebar|footer|breadcrumb|related|recommend|popular|advert|cookie|newsletter|pagination|copyright|"
    r"\b(nav(bar|igation)?|banner|ads?|share|sharing|social|tags|byline|meta|date|author|caption|"
    r"complementary|contentinfo|(?<!elementor-)widget)\b"
)
#: Menksoft's letters are in the private-use area.
_LETTER = re.compile(r"[^\W\d_]|[\ue000-\uf8ff]")
_STOPS = '.!?…。᠃"”»'
_HIDDEN = re.compile(r"display\s*:\s*none")
#: A block adds to its container's score as the article only by what it has beyond this many characters.
_SHORT = 15
#: A container gives way to one inside it that has this share of its score.
_NEARLY_ALL = 0.85
#: In characters, the most of a teaser or a notice, and of a label or a commenter's name.
_MAX_CARD, _MAX_LABEL = 500, 50


class _Block(NamedTuple):
    """A run of text, how many of its characters are in links, and the element that it stands in."""

    text: str
    linked: int
    parent: Any

    @property
    def is_link(self) -> bool:
        return 2 * self.linked > len(self.text)

    @property
    def opens_comments(self) -> bool:
        short = len(self.text) <= _MAX_CARD and not self.is_link
        return short and bool(_COMMENTS_HEADING.fullmatch(self.text) or _DISCLAIMER.search(self.text))


def read_file(file: InputFile) -> Contents:
    if paragraphs := extract_article(file.text(), file.label):
        return Contents(split_sentences(paragraphs))
    return Contents(notes=[Message("Skipped %(file)s: no article was found in it.", file=file.label)])


def extract_article(text: str, label: str) -> list[str]:
    """The headline and the paragraphs, or nothing if the page has no article. No entity or address is looked up."""
    if text.count("<") > MAX_TAGS:
        raise UserError(
            "%(file)s has more than %(most)s tags. Save the article alone, or as plain text.", file=label, most=MAX_TAGS
        )
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(text.encode() or b" ", parser)
    if any(error.level == etree.ErrorLevels.FATAL and "depth" in error.message for error in parser.error_log):
        raise UserError(
            "%(file)s nests its elements too deeply to be read whole. Save the article as plain text.", file=label
        )
    if page is None:
        return []
    heading, headline = _headline(page)
    marked = page.xpath("//*[@itemprop='articleBody']")
    anchors = [*marked, *([heading] if heading is not None else [])]
    kept = {element for anchor in anchors for element in (anchor, *anchor.iterancestors())} | {page, *page}
    blocks = _prose_blocks(page, kept)
    inside = {element for top in marked or [_container(blocks, page)] for element in top.iter()}
    body = [block.text for block in blocks if block.parent in inside and not block.is_link]
    if headline in body[:5]:
        body = body[body.index(headline) + 1 :]
    elif body:
        above = [
            block.text for block in takewhile(lambda block: block.parent not in inside, blocks) if not block.is_link
        ]
        if headline in above[-4:]:  # The opening sentences often stand apart, between the headline and the rest.
            below = takewhile(lambda words: words != headline, reversed(above))
            body = [*reversed([words for words in below if words[-1] in _STOPS]), *body]
    return [headline, *body] if headline and body else body


def _collapse_spaces(text: str) -> str:
    """Editors of web pages scatter no-break spaces, which mean nothing. The narrow one is part of Mongolian."""
    return re.sub(r"[ \t\r\n\f\xa0]+", " ", text).strip(" \ufeff")


def _headings(page: Any, *tags: str) -> Iterator[tuple[Any, str]]:
    """Each heading with its text. One that was left unclosed around another is skipped, so no text comes twice."""
    for each in page.iter(*tags):
        if next(each.iterdescendants(*tags), None) is None and (words := _collapse_spaces("".join(each.itertext()))):
            yield each, words


def _headline(page: Any) -> tuple[Any, str]:
    """What the page's title repeats, or else the article's heading, or else the title. With its element."""
    named = page.xpath("//meta[@property='og:title']/@content | //head/title/text()")
    titles = [_collapse_spaces(title)[:_MAX_CARD] for title in named[:5]]
    headings = list(_headings(page, "h1", "h2", "h3"))
    # Older sites only set the headline in bold.
    bare = (_collapse_spaces(each.text or "") for each in page.iter("b", "strong", "font", "h4", "td", "div", "span"))
    others = [(None, words) for words in bare if len(words) > _SHORT and words not in titles]
    repeated = [pair for pair in (*others, *headings) if any(pair[1] in title for title in titles)]
    best = max(reversed(repeated), key=lambda pair: len(pair[1]), default=None)
    first_rank = [pair for pair in headings if pair[0].tag == "h1"]
    own = next((pair for pair in first_rank if any(True for _ in pair[0].iterancestors("article", "main"))), None)
    if best and (own is None or len(best[1]) > len(own[1])):
        own = best
    return own or (first_rank[-1] if first_rank else (None, min(titles, key=len, default="")))


def _prose_blocks(page: Any, kept: set[Any]) -> list[_Block]:
    """The blocks outside boilerplate. The `kept` elements never count as such, nor does a wrapper of most prose."""
    sure, likely = _boilerplate(page, kept)
    blocks = list(_blocks(page, sure))
    cards = _card_elements(blocks, page, kept)
    scores = _prose_scores([block for block in blocks if block.parent not in cards], page)
    sure |= {element for element in likely if 3 * scores[element] <= 2 * scores[page]}
    blocks = [each._replace(linked=len(each.text)) if each.parent in cards else each for each in _blocks(page, sure)]
    return [block for block, following in zip_longest(blocks, blocks[1:]) if not _is_aside(block, following)]


def _is_aside(block: _Block, following: _Block | None) -> bool:
    """Whether it has no letter, is a notice, or labels the links that follow it."""
    text = block.text
    if not _LETTER.search(text) or block.opens_comments or "©" in text[:_MAX_LABEL]:
        return True
    return following is not None and following.is_link and len(text) <= _MAX_LABEL and text[-1] not in _STOPS


def _card_elements(blocks: list[_Block], page: Any, kept: set[Any]) -> set[Any]:
    """The elements in teasers and comments, which are rows of like siblings with several blocks each.

    A teaser is short and has a link for a title. A comment starts with a name, below the article and a label.
    """
    count, size, titles = Counter[Any](), Counter[Any](), Counter[Any]()
    first: dict[Any, int] = {}
    for index, block in enumerate(blocks):
        first.setdefault(block.parent, index)
        count[block.parent] += 1
        size[block.parent] += len(block.text)
        titles[block.parent] += block.is_link and len(block.text) > _SHORT
    rows = defaultdict(list)
    for element in reversed(list(page.iterdescendants())):
        if count[element]:
            parent = element.getparent()
            first[parent] = min(first.get(parent, len(blocks)), first[element])
            for sums in (count, size, titles):
                sums[parent] += sums[element]
            if count[element] > 1 and element not in kept and element.tag != "p":
                rows[parent, element.tag, *element.get("class", "").split()[:1]].append(element)
    label, cards = _comments_start(blocks), set[Any]()
    for row in rows.values():
        teasers = len(row) > 2 and all(titles[each] and size[each] <= _MAX_CARD for each in row)
        comments = len(row) > 1 and all(
            first[each] > label and len(blocks[first[each]].text) <= _MAX_LABEL for each in row
        )
        cards.update(row if teasers or comments else ())
    for element in page.iterdescendants():
        if element.getparent() in cards:
            cards.add(element)
    return cards


def _comments_start(blocks: list[_Block]) -> int:
    """The first label of comments below some prose: one under the headline only counts them."""
    prose = 0
    for index, block in enumerate(blocks):
        if block.opens_comments and prose > _MAX_CARD // 2:
            return index
        prose += len(block.text) * (len(block.text) > _MAX_LABEL and not block.is_link)
    return len(blocks)


def _boilerplate(page: Any, kept: set[Any]) -> tuple[set[Any], set[Any]]:
    """The elements that their tags and names show to be no part of the article: surely, and likely."""
    sure, likely = set(), set()
    for element in page.iter(etree.Element):
        names = " ".join(element.get(key, "") for key in ("class", "id", "role")).lower().replace("_", " ")
        hidden = element.get("hidden") is not None or _HIDDEN.search(element.get("style", ""))
        is_boilerplate = hidden or element.tag in _BOILERPLATE_TAGS or _COMMENTS.search(names)
        if element.tag in _INVISIBLE_TAGS or (is_boilerplate and element not in kept):
            sure.add(element)
        elif element not in kept and (element.tag == "header" or _BOILERPLATE_NAMES.search(names)):
            likely.add(element)
    for heading, words in _headings(page, "h2", "h3", "h4", "h5"):
        if heading not in sure and _COMMENTS_HEADING.fullmatch(words):
            sure |= {heading, *heading.itersiblings()} - kept
    return sure, likely


def _blocks(page: Any, skipped: set[Any]) -> Iterator[_Block]:
    pieces: list[str] = []
    linked, links, parents = 0, 0, [page]
    walk = etree.iterwalk(page, events=("start", "end"))
    for event, element in walk:
        opens = event == "start"
        if element.tag in _BLOCKS or element is page:
            if words := _collapse_spaces("".join(pieces)):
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


def _prose_scores(blocks: list[_Block], page: Any) -> Counter[Any]:
    """For each element, the prose in it less its links."""
    scores: Counter[Any] = Counter()
    for text, linked, parent in blocks:
        scores[parent] += max(len(text) - 2 * linked - _SHORT, 0)
    for element in reversed(list(page.iterdescendants())):
        scores[element.getparent()] += scores[element]
    return scores


def _container(blocks: list[_Block], page: Any) -> Any:
    """The innermost element that holds nearly all the prose. A single paragraph is never chosen over its parent."""
    scores = _prose_scores(blocks, page)
    best = page
    while inner := [child for child in best if scores[child] > _NEARLY_ALL * scores[best]]:
        if best.tag == "article" or inner[0].tag in ("p", "blockquote", "ul", "ol", "pre"):
            break
        best = inner[0]
    return best
