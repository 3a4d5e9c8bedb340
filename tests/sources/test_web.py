"""Files at web addresses."""

import base64
import gzip
import ssl
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import assert_refused
from harness.lake import assert_same, put
from harness.report import diff
from harness.web import Reply, file_reply, offline_environment, serve

ROWS = 100_000
LONG_CSV = "id,v\n" + "".join(f"{row},value number {row}\n" for row in range(ROWS))
SIGNATURE = "a-signature-of-the-tests"


@pytest.fixture
def site(tieout):
    def answer(request):
        path = tieout.folder / request.path[1:]
        return file_reply(request, path.read_bytes()) if path.exists() else Reply(404)

    put(tieout, {"a.csv": LONG_CSV})
    with serve(answer) as made:
        yield made


def run(tieout, url, *flags, **settings):
    return tieout.run("diff", url, "a.csv", *flags, env=offline_environment(**settings))


def assert_read(tieout, url, *flags, **settings):
    assert_same(diff(tieout, url, "a.csv", *flags, env=offline_environment(**settings)), ROWS)


def test_only_the_wanted_columns_of_a_parquet_file_are_fetched(tieout, site):
    noise = [f"{row * 0x9E3779B97F4A7C15**5:x}" for row in range(ROWS)]
    table = pa.table({"id": range(ROWS), "noise": noise, "v": [f"value number {row}" for row in range(ROWS)]})
    pq.write_table(table, tieout.folder / "a.parquet", row_group_size=ROWS // 10)
    sent = []
    site.trouble = lambda _, reply: sent.append(len(reply.body)) or reply
    assert_read(tieout, f"{site.url}/a.parquet", "--ignore", "noise", "-k", "id")
    assert sum(sent) < (tieout.folder / "a.parquet").stat().st_size / 2


def test_a_compressed_file(tieout, site):
    put(tieout, {"a.csv.gz": gzip.compress(LONG_CSV.encode())})
    assert_read(tieout, f"{site.url}/a.csv.gz?download=1")


def test_a_server_without_ranges(tieout, site):
    site.answer = lambda _: Reply(200, LONG_CSV.encode())
    assert_read(tieout, f"{site.url}/export")
    assert len(site.requests) == 1
    spoilt = site.spoil(bool, 1, is_cut=True)
    assert_read(tieout, f"{site.url}/export")
    assert spoilt


@pytest.mark.parametrize(
    "changes", [{"status": 429, "body": b"", "headers": {"Retry-After": "1"}}, {"status": 503}, {"is_cut": True}]
)
def test_passing_trouble(tieout, site, changes):
    spoilt = site.spoil(lambda request: not request.range.startswith("bytes=0-"), 2, **changes)
    assert_read(tieout, f"{site.url}/a.csv")
    assert len(spoilt) == 2


def test_lasting_trouble_gives_no_verdict(tieout, site):
    site.spoil(lambda request: not request.range.startswith("bytes=0-"), 10**6, is_cut=True)
    assert_refused(run(tieout, f"{site.url}/a.csv"), "was cut")
    site.spoil(bool, 1, status=429, headers={"Retry-After": "3600"})
    assert_refused(run(tieout, f"{site.url}/a.csv"), "busy", "3600 s")


def test_a_file_replaced_between_two_ranges(tieout, site):
    site.answer = lambda request: file_reply(request, LONG_CSV.encode() if len(site.requests) == 1 else b"x" * 10**7)
    assert_refused(run(tieout, f"{site.url}/a.csv"), "was replaced")


def test_a_redirect_to_a_signed_address_that_expires(tieout, site):
    def answer(request):
        if request.path == "/latest":
            return Reply(302, headers={"Location": f"/a.csv?at={len(site.requests)}"})
        has_expired = request.query["at"] == "1" and len(site.requests) > 2
        return Reply(403) if has_expired else file_reply(request, LONG_CSV.encode())

    site.answer = answer
    assert_read(tieout, f"{site.url}/latest")
    assert [request.path for request in site.requests].count("/latest") > 1


def test_signatures_and_passwords_are_sent_but_appear_in_no_output(tieout, site):
    url = site.url.replace("//", f"//me:{SIGNATURE}@") + f"/a.csv?X-Amz-Signature={SIGNATURE}&unusual={SIGNATURE}"
    reports = {"--json": "r.json", "--html": "r.html", "--markdown": "r.md", "--junit": "r.xml"}
    outcome = run(tieout, url, "--right-where", "id > 0", "--explain", *(x for each in reports.items() for x in each))
    assert outcome.returncode == 1
    assert site.requests[0].query["unusual"] == SIGNATURE
    assert base64.b64decode(site.requests[0].headers["Authorization"].split()[1]) == f"me:{SIGNATURE}".encode()
    site.answer = lambda _: Reply(403)
    expired = run(tieout, url)
    assert_refused(expired, "403", "expired")
    written = [(tieout.folder / name).read_text() for name in reports.values()]
    assert SIGNATURE not in "".join([outcome.stdout, outcome.stderr, expired.stderr, *written])


def test_a_certificate_must_be_trusted(tieout):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=tests -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *request.split(), "-keyout", "key.pem", "-out", "cert.pem"]
    subprocess.run(command, cwd=tieout.folder, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tieout.folder / "cert.pem", tieout.folder / "key.pem")
    put(tieout, {"a.csv": LONG_CSV})
    with serve(lambda asked: file_reply(asked, LONG_CSV.encode()), tls) as site:
        assert_refused(run(tieout, f"{site.url}/a.csv"), "not trusted", "SSL_CERT_FILE")
        assert_read(tieout, f"{site.url}/a.csv", SSL_CERT_FILE="cert.pem")
