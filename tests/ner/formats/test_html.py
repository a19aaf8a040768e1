import pytest

from ner.errors import UserError
from ner.formats.prose.html import extract_article
from ner.formats.saved_pages import declared_encoding

ONE, TWO = "The first paragraph tells what happened yesterday.", "The second one goes on to tell why it did."
TALK = "<p>A reader disagrees, and does so at much greater length than the article itself ever runs to.</p>" * 5
LINKS = "<ul>" + '<li><a href="/x">Another story that is worth reading</a></li>' * 5 + "</ul>"
TEASER = "<li><a href='/x'>Another story that is worth reading</a><p>How it begins, at some length, and then…</p></li>"
COMMENT = f"<div class='py-2'><div>Зочин</div>{TALK}</div>"
BODY = f"<p>{ONE}</p><p>{TWO}</p>"


@pytest.mark.parametrize(
    "page",
    [
        f"<nav>{LINKS}</nav><article><header><h1>News</h1></header>{BODY}</article><div id='comments'>{TALK}</div>",
        f"<article><h1>News</h1>{BODY}<section class='comment-list'>{TALK}</section><aside>{TALK}</aside></article>",
        f"<title>News | Site</title><h1>Site</h1><div>{LINKS}</div><div><h2>News</h2><div>{BODY}</div></div><p>© 2020",
        f"<body class='has-sidebar comments-open'><form><h1>News</h1><div class='with-sidebar'>{BODY}</div></form>",
        f"<title>News</title><table><tr><td>{LINKS}<td>{ONE}<br><br>{TWO}</table><script>var a = 1;</script>",
        f"<h1>News</h1><div>{TALK}</div><div itemprop='articleBody'>{BODY}<p hidden>Subscribe</p></div>",
        f"<h1>News</h1><div>{BODY}<div class='share'>Share</div>{LINKS}</div><div><h3>Сэтгэгдэл (5)</h3>{TALK}</div>",
        f"<title>News</title><div class='elementor-widget'><div class='elementor-widget-container'>{BODY}</div></div>"
        f"<div class='widget'>{ONE}</div><ul>{TEASER * 3}</ul>",
        f"<h1>News</h1><div><p>{ONE}</p><b>Read also</b><ul>{TEASER * 3}</ul><p>{TWO}</p><p>1 2 3 »</p></div>",
    ],
    ids=["semantic", "nested", "divs", "wrappers", "table", "microdata", "unmarked comments", "widgets", "teasers"],
)
def test_headline_and_article_are_taken_without_what_surrounds_them(page):
    assert extract_article(page, "page") == ["News", ONE, TWO]


@pytest.mark.parametrize("label", ["Сэтгэгдэл (2)", "Уншигчдын бичсэн сэтгэгдэлд сайт хариуцлага хүлээхгүй болно."])
def test_comments_are_known_by_their_label_and_a_count_of_them_above_the_article_hides_nothing(label):
    parts = f"<div class='part'><b>Part</b><p>{ONE} {TWO}</p><p>{TWO} {ONE}</p></div>" * 2
    page = f"<h1>News</h1><div>2 сэтгэгдэл</div><div>{parts}<div>{label}</div>{COMMENT * 2}</div>"
    assert extract_article(page, "page") == ["News", *["Part", f"{ONE} {TWO}", f"{TWO} {ONE}"] * 2]


def test_bold_headline_is_taken_without_the_name_of_the_site():
    page = f"<title>The news of the whole day | Site</title><table><td><b>The news of the whole day</b><td>{BODY}"
    assert extract_article(page, "page") == ["The news of the whole day", ONE, TWO]


def test_opening_sentence_that_stands_apart_is_kept():
    page = f"<h1>News</h1><div>By Ann</div><div class='lead'>It has happened at last.</div><div>{BODY * 5}</div>"
    assert extract_article(page, "page") == ["News", "It has happened at last.", *[ONE, TWO] * 5]


def test_every_mongolian_character_survives_and_inline_markup_parts_no_word():
    page = "<p>ᠮᠣᠩᠭᠣᠯ&#x202F;<b>ᠤᠨ</b>\n ᠨᠡᠷ\u180eᠡ\u180b <a href='/'>\ue234</a>\u202fᠤ<!-- x -->&nbsp; &amp;</p>"
    assert extract_article(page, "page") == ["ᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ ᠨᠡᠷ\u180eᠡ\u180b \ue234\u202fᠤ &"]


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "own.txt").write_text("private")
    declared = f'<!DOCTYPE html [<!ENTITY a SYSTEM "{(tmp_path / "own.txt").as_uri()}"><!ENTITY b "expanded">]>'
    assert extract_article(f"{declared}<html><body><p>{ONE} &a; &b;</p>", "page")[-1] == f"{ONE} &a; &b;"


def test_page_nested_too_deeply_is_refused_rather_than_cut():
    with pytest.raises(UserError, match="too deeply"):
        extract_article("<div>" * 5000 + BODY, "page")


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (b'<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=KOI8-R">', "koi8-r"),
        (b"<meta charset=gb2312>", "gb18030"),
        (b"\xef\xbb\xbf<meta charset=koi8-r>", None),
        ("<p>".encode("utf-16"), "utf-16"),
        (b"<p>charset=koi8-r", None),
        (b"<!--\n<meta charset=koi8-r> --><meta charset=utf-8>", "utf-8"),
    ],
)
def test_encoding_is_taken_from_what_the_page_declares(content, encoding):
    assert declared_encoding(content) == encoding
