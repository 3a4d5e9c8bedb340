import json
import threading
import xml.etree.ElementTree as ET
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from harness.binary import environment
from harness.suites import write_suite

HOSTILE = "<!channel> & `x` | \x1b[31m"


@pytest.fixture
def suite(tieout):
    tieout.write("t.csv", "id,v\n1,a\n")
    tieout.write("u.csv", "id,v\n1,A\n")

    def write(**more):
        diff = {"type": "data_diff", "dataset": "t", "compare_datasource": "here", "compare_dataset": "u", "key": "id"}
        broken = {"type": "row_count", "dataset": "gone", "condition": "gt"}
        write_suite(tieout, diff | {"name": "lax", "ignore_case": True}, diff | {"name": HOSTILE}, broken, **more)

    return write


@pytest.fixture
def webhook():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.server.posts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(self.server.statuses.pop(0))
            self.send_header("Retry-After", self.server.retry_after)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.retry_after = [], "0"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_every_report_explains_failures_and_keeps_text_as_text(tieout, suite):
    suite()
    outcome = tieout.run("run", "s.yaml", "--junit", "o.xml", "--markdown", "o.md")
    assert outcome.returncode == 2
    assert outcome.stdout.startswith("ERROR  s.yaml  (1 passed, 1 failed, 1 in error)")
    for fragment in ("There is 1 record", "letter case", 'no dataset "gone"', "lax: "):
        assert fragment in outcome.stdout
    assert "\x1b" not in outcome.stdout
    assert "c2: " in outcome.stderr
    cases = ET.parse(tieout.folder / "o.xml").findall(".//testcase")
    assert [[child.tag for child in case] for case in cases] == [[], ["failure"], ["error"]]
    assert cases[1].get("name").startswith("<!channel> &")
    assert "| fail | `` <!channel> & `x` \\| " in (tieout.folder / "o.md").read_text()


def test_the_webhook_hears_of_failures_alone_and_its_url_stays_secret(tieout, suite, webhook):
    def run(*flags):
        return tieout.run("run", "s.yaml", *flags, env=environment(no_proxy="*"))

    suite(webhook=f"http://127.0.0.1:{webhook.server_port}/hunter2")
    assert (run("-s", "lax").returncode, run("--no-webhook").returncode, webhook.posts) == (0, 2, [])
    webhook.statuses = [503, 200]
    assert run("-s", "<*").returncode == 1
    assert "&lt;!channel&gt; &amp; 'x'" in webhook.posts[1]["text"]
    webhook.statuses = [404]
    refused = run("-s", "<*")
    assert (refused.returncode, "404" in refused.stderr, "hunter2" in refused.stderr, "FAILED" in refused.stdout) == (
        2,
        True,
        False,
        True,
    )


def test_a_webhook_is_not_tried_again_sooner_than_it_asks(tieout, suite, webhook):
    suite(webhook=f"http://127.0.0.1:{webhook.server_port}/")
    webhook.statuses, webhook.retry_after = [429, 200], "3600"
    outcome = tieout.run("run", "s.yaml", "-s", "<*", env=environment(no_proxy="*"))
    assert (outcome.returncode, len(webhook.posts)) == (2, 1)
    assert "tried again in 3600 s" in outcome.stderr
