"""A web server on loopback whose answers a test scripts, and which can misbehave as real ones do."""

import json
import re
import threading
import zlib
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from harness.binary import environment

CLOUD_VARIABLES = ("AWS_", "AZURE_", "GOOGLE_", "CLOUDSDK_", "GCE_", "STORAGE_", "ICEBERG_")


def offline_environment(**settings):
    """Returns an environment that holds no credentials or proxy of the person who runs the tests."""
    inherited = environment().items()
    kept = {k: v for k, v in inherited if not k.startswith(CLOUD_VARIABLES) and not k.lower().endswith("_proxy")}
    return kept | settings


@dataclass
class Request:
    method: str
    target: str
    headers: Any
    body: bytes

    @property
    def path(self):
        return unquote(urlsplit(self.target).path)

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query, keep_blank_values=True))

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))

    @property
    def range(self):
        return self.headers["Range"] or self.headers["x-ms-range"]

    @property
    def token(self):
        return self.headers.get("Authorization", "").removeprefix("Bearer ")


@dataclass
class Reply:
    status: int = 200
    body: bytes = b""
    headers: dict = field(default_factory=dict)
    #: The connection closes after half of the body.
    is_cut: bool = False


def json_reply(value, status=200):
    return Reply(status, json.dumps(value).encode(), {"Content-Type": "application/json"})


def file_reply(request, content):
    """Answers with the range that was asked for."""
    headers = {"ETag": f'"{zlib.crc32(content)}"'}
    if not request.range:
        return Reply(200, content, headers)
    first, last = map(int, re.findall(r"\d+", request.range))
    if first >= len(content):
        return Reply(416, headers={"Content-Range": f"bytes */{len(content)}"})
    last = min(last, len(content) - 1)
    return Reply(206, content[first : last + 1], headers | {"Content-Range": f"bytes {first}-{last}/{len(content)}"})


def forward(request, endpoint):
    server = HTTPConnection(endpoint.removeprefix("http://"))
    server.request(request.method, request.target, request.body or None, dict(request.headers))
    answer = server.getresponse()
    headers = {k: v for k, v in answer.getheaders() if k.lower() not in ("transfer-encoding", "connection")}
    reply = Reply(answer.status, answer.read(), headers)
    server.close()
    return reply


class Site:
    """`trouble` sees each request and its right reply, and returns the reply to send."""

    def __init__(self, answer):
        self.answer, self.requests, self.url = answer, [], ""
        self.trouble = lambda _request, reply: reply

    def spoil(self, is_chosen, times, **changes):
        """Changes the replies to the first requests that are chosen, and returns the list that collects them."""
        spoilt, lock = [], threading.Lock()

        def trouble(request, reply):
            with lock:
                if not is_chosen(request) or len(spoilt) >= times:
                    return reply
                spoilt.append(request)
            return replace(reply, **changes)

        self.trouble = trouble
        return spoilt


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serve(answer, tls=None):
    site = Site(answer)

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def respond(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = Request(self.command, self.path, self.headers, body)
            site.requests.append(request)
            reply = site.trouble(request, site.answer(request))
            self.send_response_only(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            if "content-length" not in map(str.lower, reply.headers):
                self.send_header("Content-Length", str(len(reply.body)))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(reply.body[: len(reply.body) // 2] if reply.is_cut else reply.body)
            self.close_connection = reply.is_cut

        do_GET = do_HEAD = do_POST = respond

    with Server(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        site.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield site
        finally:
            server.shutdown()
