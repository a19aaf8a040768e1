"""Behind a real nginx, with TLS and under a path prefix, set up as docs/serving.md says."""

import http.client
import json
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlencode, urljoin

import pytest

from server.web.throttle import PER_NAME_AND_ADDRESS
from tests.serving import eventually, served

pytestmark = pytest.mark.skipif(not (shutil.which("nginx") and shutil.which("openssl")), reason="needs nginx, openssl")
GUIDE = Path(__file__).parents[3] / "docs/serving.md"


@contextmanager
def nginx(folder, port, upstream):
    location = re.search(r"location /ner/ \{.*?\}", GUIDE.read_text("utf-8"), re.DOTALL)[0]
    location = location.replace("http://127.0.0.1:8001", upstream.rstrip("/"))
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=team.test -keyout key -out cert"
    subprocess.run(["openssl", *request.split()], cwd=folder, check=True, capture_output=True)
    temporary = "".join(f"{kind}_temp_path temp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid pid; events {{}}
        http {{ access_log off; {temporary}
            server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert; ssl_certificate_key key; {location} }} }}
    """)
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually((folder / "pid").exists)
            yield
        finally:
            process.terminate()


def test_team_works_behind_nginx_under_a_prefix(workspace, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    origin, settings, cookie = f"https://team.test:{port}", workspace.root / "brat-assist.toml", ""
    settings.write_text(f'url = "{origin}/ner"\n{settings.read_text()}')
    workspace.write("c/a", "Paul went home.\n")
    workspace.run("add", "c", "--task", "text")

    def ask(path, form=None, source="127.0.0.1", **headers):
        context = ssl.create_default_context(cafile=tmp_path / "cert")
        context.check_hostname = False
        usual = {"Host": f"team.test:{port}", "Origin": origin, "Accept": "text/html", "Cookie": cookie}
        usual["Content-Type"] = "application/x-www-form-urlencoded"
        with closing(http.client.HTTPSConnection("127.0.0.1", port, source_address=(source, 0), context=context)) as to:
            to.request("GET" if form is None else "POST", path, form and urlencode(form), usual | headers)
            response = to.getresponse()
            return response.status, response.headers, response.read().decode(errors="replace")

    with served(workspace) as server, nginx(tmp_path, port, server.url):
        login, right = ask("/ner/index.xhtml")[1]["Location"], {"name": "lead", "password": server.password}
        assert login == "/ner/login?next=/index.xhtml"
        assert ask(login, right, Origin="https://other.test")[0] == 403
        for number in range(PER_NAME_AND_ADDRESS + 1):
            claimed = {"X-Forwarded-For": f"192.0.2.{number}"}
            status, _, _ = ask(login, right | {"password": "wrong"}, source="127.0.0.2", **claimed)
        assert status == 429

        _, headers, _ = ask(login, right)
        cookie, *attributes = headers["Set-Cookie"].split("; ")
        assert headers["Location"] == "/ner/index.xhtml"
        assert {"Secure", "HttpOnly", "Path=/ner", "SameSite=Lax"} <= set(attributes)

        for page in ("/ner/", "/ner/index.xhtml"):
            status, _, body = ask(page)
            own = {urljoin(page, link) for link in re.findall(r'(?:src|href)="([^"#:]+)"', body)}
            assert status == 200 and own
            assert not {link: status for link in own if (status := ask(link)[0]) not in (200, 302)}
        span = {"action": "createSpan", "collection": "/c/", "document": "a", "offsets": "[[0,4]]", "type": "Person"}
        assert "exception" not in json.loads(ask("/ner/ajax.cgi", span)[2])
        assert workspace.human("c/a") == [("Paul", "Person")]
