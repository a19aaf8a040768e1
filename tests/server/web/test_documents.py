"""What everybody sees: collections, documents, and the next document."""

import builtins
import io

from server.documents.locking import lock_document

PAGES = ("documents", "unsure", "names", "problems", "training", "scores", "upload", "export", "settings")


def test_an_annotator_sees_progress_and_states_but_nothing_of_the_leads(news, site):
    served = site()
    with lock_document(served.project.collection("c"), "a") as locked:
        locked.mark_open("bea")
    annotator = served.visitor("annotator").open("/")
    assert "1 of 3 documents done" in annotator.text
    assert annotator.follow("c").rows == [
        ["a", "Open: bea", "0", "2"],
        ["sub/b", "Not started", "0", "2"],
        ["taught", "Done", "24", "0"],
    ]
    assert annotator.find("a", "sub/b").get("href") == "/index.xhtml#/c/sub/b"
    assert [row[0] for row in annotator.follow("Done").rows] == ["taught"]
    for path in (*(f"/{page}/c" for page in PAGES[1:]), "/decisions", "/accounts", "/history/c/a", "/waiting/c"):
        assert annotator.open(path).answer.status_code == 403


def test_long_lists_are_paged_in_natural_order_and_searched_without_accents(workspace, site):
    for number in range(1, 61):
        workspace.write(f"c/Luc{number}", f"Text {number}.\n")
    workspace.write("c/Éphésiens", "Text.\n")
    workspace.run("add", "c", "--task", "text")
    lead = site().visitor().open("/documents/c")
    assert [row[0] for row in lead.rows] == [f"Luc{number}" for number in range(1, 51)]
    assert len(lead.follow("Next page").rows) == 11
    assert [row[0] for row in lead.press("Search", {"search": " ephe"}).rows] == ["Éphésiens"]
    for page, rows in (("99", 11), ("-1", 50), ("x", 50)):
        assert len(lead.open(f"/documents/c?page={page}").rows) == rows


def test_two_annotators_continue_in_different_documents_and_each_returns_to_their_own(news, site):
    served = site()
    served.project.ledger.documents.set_ranks("c", {"sub/b": 0, "a": 1})
    served.accounts.add("third", "annotator", served.password)
    first, second = served.client("annotator"), served.client("lead")
    places = [client.get("/continue/c").location for client in (first, second, first)]
    assert places == ["/index.xhtml#/c/sub/b", "/index.xhtml#/c/a", "/index.xhtml#/c/sub/b"]
    assert served.visitor("third").open("/continue/c").notices == [
        "Every document is done, or somebody else has it open."
    ]


def test_without_brat_no_page_links_into_it(news, site):
    served = site()
    served.sidecar.brat = served.sidecar.brat_root = None
    lead = served.visitor()
    assert {row[0] for row in lead.open("/").follow("What to annotate next").rows} == {"a", "sub/b"}
    for path in (*(f"/{page}/c" for page in PAGES), "/history/c/a", "/name/c?words=Anna&side=target"):
        assert lead.open(path).answer.status_code == 200
        assert "index.xhtml" not in lead.answer.text


def test_lists_and_figures_come_from_the_ledger_and_open_no_document(news, site, monkeypatch):
    lead, opened, real = site().visitor(), [], io.open

    def spy(file, *rest, **named):
        opened.append(str(file))
        return real(file, *rest, **named)

    for module in (io, builtins):
        monkeypatch.setattr(module, "open", spy)
    for path in ("/", "/decisions", "/documents/c", "/scores/c", "/unsure/c", "/names/c?show=all", "/problems/c"):
        assert lead.open(path).answer.status_code == 200
    assert any(path.endswith("accounts.json") for path in opened)
    assert not [path for path in opened if path.endswith((".txt", ".ann"))]


def test_every_address_keeps_the_path_prefix_and_no_page_has_inline_code(verses, site):
    settings = verses.root / "brat-assist.toml"
    settings.write_text('url = "http://localhost/team/"\n' + settings.read_text())
    served = site()
    lead = served.visitor(None).open("/team/")
    lead.press("Sign in", {"name": "lead", "password": served.password})
    paths = ("", "accounts", "password", "decisions", "history/v/acts", "name/v?words=Petrus&side=target")
    for path in (*paths, *(f"{page}/v" for page in (*PAGES, "waiting"))):
        assert lead.open(f"/team/{path}").answer.status_code == 200
        addresses = lead.page.xpath("//@href | //@src | //@action | //@formaction")
        assert all(address.startswith(("/team/", "?", "#")) for address in addresses)
        assert not lead.page.xpath("//style | //@style | //script[not(@src)] | //@*[starts-with(name(), 'on')]")
    lead.open("/team/documents/v?show=done").press("Français")
    assert lead.url == "http://localhost/team/documents/v?show=done"


def test_a_collection_with_an_odd_name_or_nothing_in_it_has_every_page(workspace, site):
    lead = site().visitor().open("/")
    assert "no collection yet" in lead.text
    assert "plain name" in lead.press("Add", {"name": "../out"}).notices[0]
    lead.press("Add", {"name": "мэдээ 50% #1?/ë", "task": "text"})
    assert "no documents yet" in lead.text
    for address in lead.page.xpath("//nav[@class='side']//a/@href"):
        assert lead.open(address).answer.status_code == 200
    assert lead.press("Save").notices == ["The settings are saved."]


def test_styles_are_cached_for_a_year_and_pages_never(workspace, site):
    lead = site().visitor().open("/")
    assert lead.answer.cache_control.no_store
    assert lead.open(lead.page.xpath("//link[@rel='stylesheet']/@href")[0]).answer.cache_control.max_age > 86400


def test_without_brat_annotators_mark_documents_done_on_the_dashboard(news, site):
    served = site()
    served.sidecar.brat = served.sidecar.brat_root = None
    annotator = served.visitor("annotator").open("/documents/c")
    assert [row[-1] for row in annotator.rows] == ["", "", ""]  # A command finished it, so only a lead reopens it.
    assert served.visitor().open("/documents/c").press("Reopen").notices == ["taught is reopened."]
    assert not news.marks("c/taught").done
    annotator.open("/documents/c")
    assert "Review them" in annotator.press("Mark done", {"document": "a"}).notices[0]
    assert annotator.press("Mark done").notices == ["taught is done."]
    assert news.marks("c/taught").done
    assert not news.marks("c/a").done
    assert annotator.press("Reopen").notices == ["taught is reopened."]


def test_the_side_menu_has_the_pages_that_apply_to_the_collection_and_marks_the_current_one(news, verses, site):
    lead = site().visitor()
    text_menu = lead.open("/documents/c").texts("//nav[@class='side']//a")
    assert text_menu[:5] == ["Documents", "Team", "Search the text", "Unsure spans", "Consistency"]
    parallel_menu = lead.open("/documents/v").texts("//nav[@class='side']//a")
    assert parallel_menu[:6] == [*text_menu[:4], "Names without a type", "Consistency"]
    assert {"Names without a type", "Word lists"}.isdisjoint(text_menu)
    for path, current in (("/history/c/a", "Documents"), ("/scores/c", "Scores"), ("/decisions", "Decisions")):
        assert lead.open(path).texts("//*[@aria-current='page']") == [current]
