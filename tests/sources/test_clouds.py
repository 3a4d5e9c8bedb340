"""Google Cloud Storage and Azure: listings, sign-in, and servers that are busy or cut a connection."""

import base64
import json
import subprocess
import threading

import pyarrow as pa
import pytest
from deltalake import write_deltalake

from harness.binary import PATIENCE_SECONDS, assert_refused
from harness.iceberg import IcebergTable, field
from harness.lake import assert_same, counts, put
from harness.report import diff
from harness.stores import AZURE_ACCOUNT, AZURE_KEY

pytest_plugins = ["harness.stores"]

ROWS = 100_000
LONG_CSV = "id,v\n" + "".join(f"{row},value number {row}\n" for row in range(ROWS))


def reads(request):
    return bool(request.range)


def lists(request):
    return "prefix" in request.query


@pytest.fixture
def long_csv(tieout, store):
    put(tieout, {"a.csv": LONG_CSV})
    store.put("t/a.csv", LONG_CSV.encode())
    return store.url("t")


def test_folders_and_globs_are_listed_in_pages(tieout, store):
    put(tieout, {f"t/k=a b{part % 5}/é+{part}.parquet": {"id": [part]} for part in range(11)})
    store.upload(tieout.folder / "t", "lake/t")
    store.put("lake/t2/other.csv", b"id\n30\n")
    for key in ["lake/t", "lake/t/", "lake/t/**/*.parquet", "lake/?/k=*"]:
        assert_same(diff(tieout, store.url(key), "t", env=store.environment()), 11)
    assert any({"pageToken", "marker"} & request.query.keys() for request in store.site.requests)


def test_delta_and_iceberg_tables(tieout, store):
    for ids in [[1, 2], [3]]:
        write_deltalake(tieout.folder / "delta", pa.table({"id": ids}), mode="append")
    table = IcebergTable(tieout.folder / "ice", [field(1, "id", pa.int64())], location=store.url("ice"))
    first = table.data({"id": [1, 2, 9]})
    table.commit(first).commit(table.data({"id": [3]}), table.position_deletes((first, [2])))
    for name in ["delta", "ice"]:
        store.upload(tieout.folder / name, name)
    assert_same(diff(tieout, store.url("delta"), store.url("ice"), env=store.environment()), 3)
    assert counts(diff(tieout, store.url("delta@0"), store.url("ice@101"), env=store.environment())) == (2, 0, 0, 1)


def test_a_file_in_another_store_is_followed_only_if_asked(tieout, google):
    table = IcebergTable(tieout.folder / "ice", [field(1, "id", pa.int64())])
    entry = table.data({"id": [1]})
    google.put("far.parquet", table.path_of(entry).read_bytes())
    table.commit(entry | {"file_path": google.url("far.parquet")})
    put(tieout, {"a.csv": "id\n1\n"})
    assert_refused(tieout.run("diff", "ice", "a.csv", env=google.environment()), "--follow-paths")
    assert not google.site.requests
    assert_same(diff(tieout, "ice", "a.csv", "--follow-paths", env=google.environment()), 1)


@pytest.mark.parametrize("is_chosen", [reads, lists])
@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_store_is_asked_again(tieout, store, long_csv, is_chosen, status):
    spoilt = store.site.spoil(is_chosen, 2, status=status, body=b"", headers={})
    assert_same(diff(tieout, long_csv, "a.csv", env=store.environment()), ROWS)
    assert len(spoilt) == 2


@pytest.mark.parametrize("is_chosen", [reads, lists])
def test_a_connection_that_is_cut_once(tieout, store, long_csv, is_chosen):
    spoilt = store.site.spoil(is_chosen, 1, is_cut=True)
    assert_same(diff(tieout, long_csv, "a.csv", env=store.environment()), ROWS)
    assert spoilt


@pytest.mark.parametrize("is_chosen", [reads, lists])
def test_a_connection_that_is_always_cut_gives_no_verdict(tieout, store, long_csv, is_chosen):
    store.site.spoil(is_chosen, 10**6, is_cut=True)
    assert_refused(tieout.run("diff", long_csv, "a.csv", env=store.environment()), store.site.url)


def test_an_expired_token_is_named_but_not_shown(tieout, store, long_csv):
    outcome = tieout.run("diff", long_csv, "a.csv", env=store.expired_environment())
    assert_refused(outcome, "access denied", "_TOKEN")
    assert store.secret not in outcome.stderr


def test_an_object_replaced_between_two_ranges(tieout, store, long_csv):
    def replace_object(request, reply):
        if reads(request):
            store.put("t/a.csv", LONG_CSV.upper().encode())
        return reply

    store.site.trouble = replace_object
    assert_refused(tieout.run("diff", long_csv, "a.csv", env=store.environment()), "was replaced")


def test_what_is_missing_is_named(tieout, store, long_csv):
    assert_refused(tieout.run("diff", f"{long_csv}/b.csv", "a.csv", env=store.environment()), 'did you mean "a.csv"')
    outcome = tieout.run("diff", long_csv.replace("://", "://x"), "a.csv", env=store.environment())
    assert_refused(outcome, "there is no")


def test_one_thread_has_several_requests_under_way(tieout, google):
    """The store answers none of the first four reads until it has them all."""
    put(tieout, {f"t/{part}.parquet": {"id": [part]} for part in range(8)})
    google.upload(tieout.folder / "t", "t")
    waiting, enough = [], threading.Event()

    def hold(request, reply):
        if reads(request) and not request.path.endswith("/0.parquet"):
            waiting.append(request)
            if len(waiting) >= 4:
                enough.set()
            assert enough.wait(PATIENCE_SECONDS)
        return reply

    google.site.trouble = hold
    assert_same(diff(tieout, google.url("t"), "t", "--threads", "1", env=google.environment()), 8)


def test_azure_takes_a_key_or_a_connection_string(tieout, azure):
    azure.put("a.csv", b"id\n1\n")
    put(tieout, {"a.csv": "id\n1\n"})
    text = f"AccountName={AZURE_ACCOUNT};AccountKey={AZURE_KEY};BlobEndpoint={azure.site.url}/{AZURE_ACCOUNT};"
    for login in [{"AZURE_STORAGE_KEY": AZURE_KEY}, {"AZURE_STORAGE_CONNECTION_STRING": text}]:
        assert_same(diff(tieout, f"az://{azure.container}/a.csv", "a.csv", env=azure.environment(**login)), 1)
    wrong = base64.b64encode(b"not the key").decode()
    outcome = tieout.run("diff", azure.url("a.csv"), "a.csv", env=azure.environment(AZURE_STORAGE_KEY=wrong))
    assert_refused(outcome, "access denied", "AZURE_STORAGE_KEY")
    assert wrong not in outcome.stderr


def sign_in(tieout, google, **login):
    """Reads a file whose first token expires after one range, and returns the requests for tokens."""
    addresses = dict.fromkeys(["token_uri", "token_url"], f"{google.site.url}/token")
    put(tieout, {"a.csv": LONG_CSV, "login.json": json.dumps(login | addresses)})
    google.put("a.csv", LONG_CSV.encode())

    def expire(request, reply):
        if reads(request):
            google.tokens.discard(request.token)
            google.site.trouble = lambda _, later: later
        return reply

    google.site.trouble = expire
    env = google.environment(GOOGLE_APPLICATION_CREDENTIALS="login.json")
    assert_same(diff(tieout, google.url("a.csv"), "a.csv", env=env), ROWS)
    forms = [request.form for request in google.site.requests if request.path == "/token"]
    assert len(forms) == 2
    return forms[0]


def test_a_service_account_signs_its_request(tieout, google):
    def openssl(*arguments):
        return subprocess.run(["openssl", *arguments], cwd=tieout.folder, check=True, capture_output=True).stdout

    openssl("genrsa", "-out", "key.pem", "2048")
    key = (tieout.folder / "key.pem").read_text()
    form = sign_in(tieout, google, type="service_account", client_email="reader@example.com", private_key=key)
    signed, _, signature = form["assertion"].rpartition(".")
    put(tieout, {"signed": signed, "signature": base64.urlsafe_b64decode(signature + "==")})
    assert b"Verified OK" in openssl("dgst", "-sha256", "-prverify", "key.pem", "-signature", "signature", "signed")
    claims = json.loads(base64.urlsafe_b64decode(signed.split(".")[1] + "=="))
    assert (claims["iss"], claims["aud"]) == ("reader@example.com", f"{google.site.url}/token")


def test_a_user_and_a_federated_identity(tieout, google):
    form = sign_in(tieout, google, type="authorized_user", client_id="a", client_secret="b&c", refresh_token="1//d")
    assert form == {"grant_type": "refresh_token", "client_id": "a", "client_secret": "b&c", "refresh_token": "1//d"}
    google.site.requests.clear()
    put(tieout, {"subject": "from-ci\n"})
    form = sign_in(tieout, google, type="external_account", credential_source={"file": "subject"})
    assert form["subject_token"] == "from-ci"
