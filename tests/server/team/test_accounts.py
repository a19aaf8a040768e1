import stat
import unicodedata

import pytest

from ner.errors import UserError
from server.team.accounts import LOGIN_LASTS, Accounts, Login
from server.web import throttle


def is_signed_in(client, **options):
    status = client.get("/index.xhtml", **options).status_code
    assert status in (200, 401)
    return status == 200


def test_user_command_prints_only_the_secret_on_standard_output(workspace):
    password = workspace.run("user", "add", "first", "--role", "lead").stdout.strip()
    workspace.run("user", "add", "second", "--ask", input="chosen by hand\n")
    token = workspace.run("user", "token", "second", "nightly").stdout.strip()
    assert workspace.run("user", "list").stdout == "first   lead\nsecond  annotator  tokens: nightly\n"
    with workspace.project() as project:
        accounts = Accounts(project)
        assert accounts.verify("first", password).role == "lead"
        assert accounts.verify("second", "chosen by hand") == accounts.with_token(token)
        renewed = workspace.run("user", "password", "first").stdout.strip()
        assert accounts.verify("first", renewed) and not accounts.verify("first", password)
        workspace.run("user", "token", "second", "nightly", "--revoke")
        assert accounts.with_token(token) is None


def test_last_lead_stays(workspace):
    workspace.run("user", "add", "first", "--role", "lead")
    workspace.run("user", "add", "second")
    for words in (("remove", "first"), ("role", "first", "annotator")):
        assert "only lead" in workspace.run("user", *words, fails=True).stderr
    workspace.run("user", "role", "second", "lead")
    workspace.run("user", "remove", "first")
    assert workspace.run("user", "list").stdout == "second  lead\n"


def test_name_and_password_work_however_they_are_typed(front):
    accounts = front().accounts
    accounts.add("Équipe", "annotator", "mot de passé")
    assert (
        accounts.verify(*(unicodedata.normalize("NFD", typed) for typed in ("équipe ", "mot de passé "))).name
        == "Équipe"
    )
    with pytest.raises(UserError, match="`Équipe` already"):
        accounts.add("ÉQUIPE", "lead")


@pytest.mark.parametrize(
    "words", [(" ", "lead"), ("a\nb", "lead"), ("x" * 65, "lead"), ("x", "owner"), ("x", "lead", "short")]
)
def test_bad_account_is_refused(workspace, words):
    with workspace.project() as project:
        with pytest.raises(UserError):
            Accounts(project).add(*words)
        assert not Accounts(project).all()


def test_secrets_are_stored_as_hashes_for_the_owner_only_and_never_logged(front, caplog, capsys):
    front = front()
    token = front.accounts.add_token("lead", "api")
    front.client("lead")
    front.client().post("/login", data={"name": front.password, "password": front.password})
    state = front.project.state
    seen = (state / "accounts.json").read_text() + caplog.text + capsys.readouterr().err
    assert "A login from" in seen and front.password not in seen and token not in seen
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (state, state / "accounts.json", state / "secret")]
    assert modes == [0o700, 0o600, 0o600]


def test_removing_an_account_ends_its_logins_and_tokens_even_if_the_name_returns(front):
    front = front()
    client = front.client("annotator")
    bearer = {"Authorization": f"Bearer {front.accounts.add_token('annotator', 'api')}"}
    assert is_signed_in(client) and is_signed_in(front.client(), headers=bearer)
    front.accounts.remove("annotator")
    front.accounts.add("annotator", "annotator", front.password)
    assert not is_signed_in(client) and not is_signed_in(front.client(), headers=bearer)


def test_new_password_ends_logins_and_a_restart_does_not(front):
    first = front()
    client = first.client("annotator")
    client.application = front().app
    assert is_signed_in(client)
    first.accounts.set_password("annotator")
    assert not is_signed_in(client)


def test_signing_out_voids_copies_of_that_cookie_only(front):
    front = front()
    client, elsewhere, copy = front.client("lead"), front.client("lead"), front.client()
    name = front.app.config["SESSION_COOKIE_NAME"]
    copy.set_cookie(name, client.get_cookie(name).value)
    assert is_signed_in(copy)
    client.post("/logout")
    assert [is_signed_in(each) for each in (client, copy, elsewhere)] == [False, False, True]


def test_login_expires(front, monkeypatch):
    accounts = front().accounts
    login = Login("lead", accounts.named("lead").seal, 1000)
    for now, valid in ((1000 + LOGIN_LASTS - 1, True), (1000 + LOGIN_LASTS, False)):
        monkeypatch.setattr("time.time", lambda now=now: now)
        assert bool(accounts.with_login(login)) == valid


def test_failed_logins_are_limited_without_locking_out_the_owner(front):
    front = front()

    def attempt(password, address):
        form = {"name": "lead", "password": password}
        return front.client().post("/login", data=form, environ_base={"REMOTE_ADDR": address})

    assert {attempt("wrong", "192.0.2.1").status_code for _ in range(throttle.PER_NAME_AND_ADDRESS)} == {401}
    refused = attempt(front.password, "192.0.2.1")
    assert refused.status_code == 429 and "Try again in 10 min" in refused.text
    assert attempt(front.password, "192.0.2.2").status_code == 302


def test_limits_hold_across_names_and_addresses_and_then_lapse(monkeypatch):
    now = [0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    limit = throttle.Throttle()
    assert sum(not limit.attempt(f"name {each}", "here") for each in range(200)) == throttle.PER_ADDRESS
    assert sum(not limit.attempt("lead", f"place {each}") for each in range(200)) == throttle.PER_NAME
    now[0] = throttle.WINDOW
    assert not limit.attempt("lead", "here")


def test_damaged_accounts_let_nobody_in_and_say_what_to_do(front, workspace):
    front = front()
    client = front.client("lead")
    (front.project.state / "accounts.json").write_text('{"format": 1, "acc')
    assert "accounts.json is damaged" in client.get("/index.xhtml").json["error"]
    assert "accounts.json is damaged" in workspace.run("user", "add", "x", fails=True).stderr


@pytest.mark.parametrize("by_command", [True, False])
def test_an_account_has_no_rights_of_a_removed_one_of_its_name(workspace, front, by_command):
    for name in ("alone", "shared"):
        workspace.run("add", name, "--task", "text")
    front = front()
    front.project.configure("alone", accounts=["BÉA"])
    front.project.configure("shared", accounts=["be\u0301a", "annotator", "not yet here"])
    front.accounts.add("Béa", "annotator", front.password)
    assert front.client("Béa").get("/documents/alone").status_code == 200
    if by_command:
        workspace.run("user", "remove", "béa")
    else:
        front.client("lead").post("/accounts", data={"do": "remove", "name": "Béa"})
    for name in ("béA", "Not yet here"):
        front.accounts.add(name, "annotator", front.password)
    opened = {
        name: [each for each in ("alone", "shared") if front.client(name).get(f"/documents/{each}").status_code == 200]
        for name in ("béA", "annotator", "Not yet here")
    }
    assert opened == {"béA": [], "annotator": ["shared"], "Not yet here": ["shared"]}


def test_a_refused_removal_leaves_the_limits(workspace):
    workspace.run("add", "c", "--task", "text")
    workspace.run("user", "add", "first", "--role", "lead")
    with workspace.project() as project:
        project.configure("c", accounts=["first"])
    workspace.run("user", "remove", "first", fails=True)
    assert '["first"]' in project.settings_file.read_text()


@pytest.mark.parametrize("guessed", [["annotator"], ["a", "b", "c", "d", "e"]])
def test_a_new_password_lifts_the_block_for_that_account_only(front, workspace, guessed):
    front = front()

    def attempt(name, password):
        return front.client().post("/login", data={"name": name, "password": password}).status_code

    for name in (*guessed, "lead") * throttle.PER_NAME_AND_ADDRESS * 2:
        attempt(name, "wrong")
    assert attempt("annotator", front.password) == 429
    password = workspace.run("user", "password", "annotator").stdout.strip()
    assert (attempt("Annotator", password), attempt("lead", front.password)) == (302, 429)


@pytest.mark.parametrize(("annotator", "lead"), [("bea", "lead"), ("Lead", "lead-2")])
def test_serve_makes_and_announces_a_lead_when_there_are_only_annotators(workspace, monkeypatch, annotator, lead):
    monkeypatch.setattr("server.web.serving.serve", lambda project, host, port, ready, **_: ready("address"))
    workspace.run("user", "add", annotator)
    password = workspace.run("serve").stderr.partition(f"`{lead}` with the password ")[2].split()[0]
    with workspace.project() as project:
        assert Accounts(project).verify(lead, password).role == "lead"
    assert "password" not in workspace.run("serve").stderr
