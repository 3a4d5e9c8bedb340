"""Starts `tieout serve` on loopback and calls its API, for the tests and the load benchmark."""

import http.client
import json
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Api:
    process: subprocess.Popen[str]
    port: int
    token: str

    def send(self, method: str, path: str, body: Any = None, **headers: str) -> tuple[http.client.HTTPResponse, bytes]:
        """Sends one request. A body of bytes is sent as it is, and a header with an empty value is left out."""
        sent = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"} | headers
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=180)) as connection:
            connection.request(method, path, content, {name: value for name, value in sent.items() if value})
            response = connection.getresponse()
            return response, response.read()

    def call(self, method: str, path: str, body: Any = None, **headers: str) -> tuple[int, Any]:
        response, content = self.send(method, "/api" + path, body, **headers)
        return response.status, json.loads(content) if content else None

    def ok(self, method: str, path: str, body: Any = None) -> Any:
        status, reply = self.call(method, path, body)
        if status >= 300:
            raise RuntimeError(f"{method} {path}: {status} {reply}")
        return reply

    def containers(self) -> dict[str, int]:
        return {item["name"]: item["id"] for item in self.ok("GET", "/containers?size=1000")["items"]}

    def wait_while(self, operation: int, *statuses: str) -> Any:
        deadline = time.monotonic() + 180
        while (found := self.ok("GET", f"/operations/{operation}"))["status"] in statuses:
            if time.monotonic() > deadline:
                raise TimeoutError(found)
            time.sleep(0.02)
        return found

    def run(self, *checks: int) -> Any:
        return self.wait_while(self.ok("POST", "/operations/run", {"check_ids": checks})["id"], "queued", "running")


@contextmanager
def serve(binary: Path, suite: Path, *flags: str, **options: Any) -> Iterator[Api]:
    command = [str(binary), "serve", str(suite), "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            assert process.stdout is not None
            link = re.search(r"http://127\.0\.0\.1:(\d+)/(?:#token=(\w+))?", process.stdout.readline())
            if link is None:
                raise RuntimeError("the server did not start")
            yield Api(process, int(link[1]), link[2] or "")
        finally:
            process.kill()
