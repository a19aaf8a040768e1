"""Stock Brat, as a peer: `python -I stock_brat.py ROOT DATA WORK`.

Like Brat's `standalone.py` it forks for each request, but it listens on loopback only. Nothing of Brat is changed,
except that two things that Python 3.11 dropped are put back.
"""

import codecs
import inspect
import sys
import types
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module
from socketserver import ForkingMixIn
from urllib.parse import parse_qsl


class Params(dict):
    getvalue = dict.get


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        params = Params(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        _, (_, body) = import_module("server").serve(params, "127.0.0.1", "localhost", "")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: object) -> None:
        pass


class Server(ForkingMixIn, HTTPServer):
    request_queue_size = 128


def main() -> None:
    root, data, work = sys.argv[1:]
    sys.path.insert(0, f"{root}/server/src")
    config = sys.modules["config"] = types.ModuleType("config")
    vars(config).update(BASE_DIR=root, DATA_DIR=data, WORK_DIR=work, USER_PASSWORD={}, DEBUG=False)
    vars(config).update(ADMIN_CONTACT_EMAIL="", __file__=__file__)
    inspect.getargspec = lambda function: inspect.getfullargspec(function)[:4]
    import_module("annotation").codecs_open = lambda name, mode, **rest: codecs.open(name, mode.strip("U"), **rest)  # noqa: SIM115
    for name in ("server", "dispatch"):
        import_module(name)
    config.BASE_DIR = data
    with Server(("127.0.0.1", 0), Handler) as server:
        print(f"http://127.0.0.1:{server.server_port}/", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
