"""Managing accounts on the dashboard."""


def test_a_lead_adds_promotes_and_removes_an_account_whose_password_shows_once(workspace, site):
    served = site()
    lead = served.visitor().open("/accounts").press("Add an account", {"name": "Бат"})
    [password] = lead.texts("//code")
    assert password not in lead.open("/accounts").answer.text
    newcomer = served.visitor(None).open("/accounts").press("Sign in", {"name": "Бат", "password": password})
    assert newcomer.answer.status_code == 403
    assert "already" in lead.press("Add an account", {"name": "бат"}).notices[0]
    lead.press("Make lead", index=-1)
    assert newcomer.open("/accounts").answer.status_code == 200
    assert lead.press("Remove", index=-1).notices == ["Бат is removed. Their work stays."]
    assert "/login" in newcomer.open("/").url


def test_a_token_works_until_it_is_revoked(workspace, site):
    served = site()
    lead = served.visitor().open("/accounts").press("Add", {"label": "nightly"})
    bearer = {"Authorization": f"Bearer {lead.texts('//code')[0]}"}
    assert served.client().get("/api/v1/status", headers=bearer).status_code == 200
    lead.press("Revoke")
    assert served.client().get("/api/v1/status", headers=bearer).status_code == 401


def test_changing_ones_own_password_needs_the_old_one_and_ends_only_the_other_logins(workspace, site):
    served = site()
    here, elsewhere = served.visitor("annotator").open("/password"), served.visitor("annotator")
    for old, new, again, message in (
        ("a wrong guess", "quite a new one", "quite a new one", "The present password is wrong."),
        (served.password, "quite a new one", "quite another", "The two new passwords differ."),
        (served.password, "short", "short", "A password needs"),
        (served.password, "quite a new one", "quite a new one", "Your password is changed."),
    ):
        assert here.press("Save", {"old": old, "new": new, "again": again}).notices[0].startswith(message)
    assert served.accounts.verify("annotator", "quite a new one")
    assert "/login" not in here.url
    assert "/login" in elsewhere.open("/").url
