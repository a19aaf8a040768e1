"""Forms in an older tab, sent twice, or reloaded."""

import pytest

from server.suggestions.typed_names import typed_names
from server.team.guidelines import guidelines


@pytest.fixture
def served(verses, site):
    served = site()
    for name in ("bea", "cem"):
        served.accounts.add(name, "annotator", served.password)
    return served


def tabs(served, address):
    return [served.visitor().open(address) for _ in range(2)]


def settings(served):
    return served.project.collection("v").settings


def test_an_older_tab_saves_its_own_change_and_leaves_the_limit_and_the_other_settings(served):
    older, newer = tabs(served, "/settings/v")
    newer.press("Save", {"access": "limited", "account": ["bea"], "auto_train": "on"})
    assert older.press("Save", {"blind": "10"}).notices == ["The settings are saved."]
    assert (settings(served).accounts, settings(served).auto_train, settings(served).blind_share) == (
        ["bea"],
        True,
        0.1,
    )


def test_each_tick_is_saved_alone_and_names_without_a_tick_box_stay_listed(served):
    served.project.configure("v", accounts=["BEA", "Annotator", "not yet here"])
    older, newer = tabs(served, "/settings/v")
    newer.press("Save", {"account": ["annotator"]})
    older.press("Save", {"account": ["annotator", "bea", "cem"]})
    assert settings(served).accounts == ["Annotator", "not yet here", "cem"]


def test_a_new_limit_admits_only_accounts_that_were_ticked_and_still_exist(served):
    lead = served.visitor().open("/settings/v")
    served.accounts.add("newcomer", "annotator")
    served.accounts.remove("cem")
    lead.press("Save", {"access": "limited", "account": ["bea", "cem"]})
    assert settings(served).accounts == ["bea"]


def test_a_tick_taken_from_a_limit_that_was_lifted_meanwhile_is_not_reported_as_saved(served):
    served.project.configure("v", accounts=["bea", "cem"])
    older, newer = tabs(served, "/settings/v")
    newer.press("Save", {"access": "all"})
    [notice] = older.press("Save", {"account": ["bea"]}).notices
    assert "not saved: Who may open this collection." in notice
    assert settings(served).accounts is None


def test_a_share_with_more_digits_than_the_page_shows_is_not_rounded_by_saving(served):
    served.project.configure("v", blind_share=1 / 3)
    served.visitor().open("/settings/v").press("Save", {"auto_train": "on"})
    assert settings(served).blind_share == 1 / 3


def test_answers_given_since_an_older_tab_was_opened_stay(served):
    older, newer = tabs(served, "/waiting/v")
    newer.press("Save", {"=Paul": "=Person", "=Lord": "="})
    saved, clash = older.press("Save", {"=Corinth": "=", "=Lord": "=Person"}).notices
    assert saved == "1 answer is saved." and "not saved: Lord." in clash
    assert typed_names(served.project.collection("v")) == {"Paul": "Person", "Lord": "", "Corinth": ""}


def test_guidelines_from_an_older_tab_overwrite_nothing_unseen_and_what_was_typed_is_kept(served):
    collection, (untouched, older) = served.project.collection("v"), tabs(served, "/settings/v")
    served.visitor().open("/settings/v").press("Save the guidelines", {"guidelines": "One\r\n“two”"})
    untouched.press("Save the guidelines")
    older.press("Save the guidelines", {"guidelines": "Mine"})
    assert guidelines(collection) == "One\n“two”"
    assert older.answer.status_code == 409 and older.texts("//textarea") == ["One “two”", "Mine"]
    assert served.visitor().open(older.url).url.endswith("/settings/v")
    assert older.press("Save", {"blind": "5"}).notices == ["The settings are saved."]
    untouched.press("Save the guidelines", {"guidelines": "Theirs"})
    older.press("Save the guidelines", {"guidelines": "Mine"}).press("Save the guidelines")
    assert guidelines(collection) == "Mine"


def test_a_new_password_from_an_older_tab_leaves_a_role_that_was_changed_since(served):
    older, newer = tabs(served, "/accounts")
    newer.press("Make lead", index=-1)
    older.press("New password", index=-1)
    assert served.accounts.named("cem").role == "lead"


@pytest.mark.parametrize(
    ("button", "fields"), [("New password", {}), ("Add an account", {"name": "dan"}), ("Add", {"label": "nightly"})]
)
def test_a_double_click_shows_the_one_secret_and_a_reload_changes_nothing(served, button, fields):
    lead, stored = served.visitor().open("/accounts"), served.project.state / "accounts.json"
    form = lead.filled(button, fields, index=-1)
    dropped = lead.client.post("/accounts", data=form)
    after_one = stored.read_bytes()
    [secret] = lead.open("/accounts", method="POST", data=form).texts("//code")
    assert served.accounts.with_token(secret) or served.accounts.verify(form["name"], secret)
    assert lead.answer.request.method == "GET" and lead.url == "http://localhost/accounts"
    cookie = dropped.headers["Set-Cookie"].partition("=")[2].partition(";")[0]
    assert secret not in str(served.app.session_interface.get_signing_serializer(served.app).loads(cookie))
    assert secret not in lead.open(lead.url).answer.text
    assert "sent already" in lead.open("/accounts", method="POST", data=form).notices[0]
    assert stored.read_bytes() == after_one
