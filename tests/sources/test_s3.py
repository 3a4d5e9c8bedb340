"""Objects, prefixes, globs and Delta tables on a real S3 server."""

import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from harness.binary import Tieout, assert_refused
from harness.delta_log import add, column, commit, metadata, protocol
from harness.lake import assert_same, counts, diff_while, note, put
from harness.minio import Bucket, confined_environment
from harness.report import diff
from minio_server import SECRET_KEY

pytest_plugins = ["harness.minio"]

LONG_CSV = "id,v\n" + "".join(f"{row},value number {row}\n" for row in range(200_000))


@contextmanager
def relay(bucket: Bucket, before_get: Callable[[str], int | None]) -> Iterator[dict[str, str]]:
    """Yields an environment whose requests go through a proxy. `before_get` sees each range and may return a status."""

    class Handler(BaseHTTPRequestHandler):
        def forward(self) -> None:
            if "Range" in self.headers and (status := before_get(self.headers["Range"])):
                self.send_error(status)
                return
            server = HTTPConnection(bucket.endpoint.removeprefix("http://"))
            server.request(self.command, self.path, headers=dict(self.headers))
            answer = server.getresponse()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                self.send_header(name, value)
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(answer.read())
            server.close()

        do_GET = do_HEAD = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as front:
        threading.Thread(target=front.serve_forever, args=[0.01]).start()
        try:
            yield bucket.environment(AWS_ENDPOINT_URL=f"http://127.0.0.1:{front.server_port}/")
        finally:
            front.shutdown()


def test_objects_prefixes_and_globs(tieout: Tieout, bucket: Bucket) -> None:
    put(tieout, {"t/k=a b/é+1.parquet": {"id": [1]}, "t/k=c%2Fd/x/2.parquet": {"id": [2]}, "t/_SUCCESS": ""})
    bucket.upload(tieout.folder / "t", "lake/t")
    bucket.put("lake/t2/other.csv", b"id\n3\n")
    bucket.client.create_dir(f"{bucket.name}/lake/t/empty")
    env = bucket.environment()
    for key in ["lake/t", "lake/t/", "lake/t/**/*.parquet", "lake/?/k=*"]:
        assert_same(diff(tieout, bucket.url(key), "t", env=env), 2)
    assert "_SUCCESS" in note(diff(tieout, bucket.url("lake/t"), "t/k=a b", env=env), "hidden_files_skipped")
    assert diff(tieout, bucket.url(""), "t", env=env)["left"]["rows"] == 3
    outcome = tieout.run("diff", bucket.url("lake/t/k=a b/é+1.parquet"), f"s3a://{bucket.name}/lake/t/k=a b", env=env)
    assert (outcome.returncode, outcome.stderr) == (0, "")


def test_a_listing_of_several_pages(tieout: Tieout, bucket: Bucket) -> None:
    """All but the first and the last are empty parts, which cost no request."""
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda part: bucket.put(f"t/part-{part}", b""), range(1001)))
    for key in ["t/a.csv", "t/z.csv"]:
        bucket.put(key, b"id\n1\n")
    put(tieout, {"all.csv": "id\n1\n1\n"})
    for key in ["t", "t/*"]:
        result = diff(tieout, bucket.url(key), "all.csv", env=bucket.environment())
        assert_same(result, 2)
        assert "1,001 empty" in note(result, "empty_files_skipped")


def test_delta_versions(tieout: Tieout, bucket: Bucket) -> None:
    table = tieout.folder / "t"
    write_deltalake(table, pa.table({"id": [1, 2], "k": ["a b", "c/d"]}), partition_by=["k"])
    DeltaTable(table).delete("id = 1")
    DeltaTable(table).create_checkpoint()
    bucket.upload(table, "t")
    result = diff(tieout, bucket.url("t@0"), bucket.url("t"), "-k", "id", env=bucket.environment())
    assert counts(result) == (1, 0, 1, 0)
    assert result["right"]["name"] == bucket.url("t@1")


def test_a_local_log_of_files_on_s3(tieout: Tieout, bucket: Bucket) -> None:
    action = add(tieout.folder / "data", "a b", {"id": [1]}, path=bucket.url("data/a%20b"))
    commit(tieout.folder / "t", 0, protocol(reader=1), metadata(column("id", "long")), action)
    assert_refused(tieout.run("diff", "t", "data", env=bucket.environment()), "is missing")
    bucket.upload(tieout.folder / "data", "data")
    assert_same(diff(tieout, "t", "data", env=bucket.environment()), 1)


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_each_byte_is_fetched_once_in_few_requests(tieout: Tieout, bucket: Bucket, name: str) -> None:
    columns = {"id": range(200_000), "v": [f"value number {row}" for row in range(200_000)]}
    put(tieout, {f"t/{name}": LONG_CSV if name == "a.csv" else columns, "other.csv": LONG_CSV.replace("77\n", "x\n")})
    bucket.upload(tieout.folder / "t", "t")
    ranges: list[str] = []
    with relay(bucket, ranges.append) as env:
        result = diff(tieout, bucket.url("t"), "other.csv", "-k", "id", "--memory-limit", "32MB", env=env)
    assert counts(result) == (198_000, 2_000, 0, 0)
    spans = [[int(end) for end in each.removeprefix("bytes=").split("-")] for each in ranges]
    assert sum(last - first + 1 for first, last in spans) == (tieout.folder / "t" / name).stat().st_size
    assert 3 <= len(ranges) <= 8


@pytest.mark.parametrize("key", ["t", "t/a.csv"])
@pytest.mark.parametrize("fate", ["replaced", "deleted"])
def test_an_object_must_stay_as_it_was(tieout: Tieout, bucket: Bucket, key: str, fate: str) -> None:
    bucket.put("t/a.csv", b"id\n1\n")
    meddle = {
        "replaced": lambda: bucket.put("t/a.csv", b"id\n2\n"),
        "deleted": lambda: bucket.client.delete_file(f"{bucket.name}/t/a.csv"),
    }[fate]
    assert_refused(diff_while(tieout, bucket.url(key), "id\n1\n", meddle, env=bucket.environment()), "t/a.csv", fate)


@pytest.mark.parametrize("content", [b"short", b'"' * len(LONG_CSV)], ids=["shorter", "as long"])
def test_an_object_replaced_between_two_blocks(tieout: Tieout, bucket: Bucket, content: bytes) -> None:
    bucket.put("a.csv", LONG_CSV.encode())
    put(tieout, {"a.csv": "id,v\n"})
    with relay(bucket, lambda span: None if span.startswith("bytes=0-") else bucket.put("a.csv", content)) as env:
        assert_refused(tieout.run("diff", bucket.url("a.csv"), "a.csv", env=env), "was replaced")


def test_a_busy_server_is_asked_again(tieout: Tieout, bucket: Bucket) -> None:
    bucket.put("a.csv", b"id\n1\n")
    put(tieout, {"a.csv": "id\n1\n"})
    answers = iter([503, 503])
    with relay(bucket, lambda _: next(answers, None)) as env:
        assert_same(diff(tieout, bucket.url("a.csv"), "a.csv", env=env), 1)


def test_trouble_says_which_and_shows_no_secret(tieout: Tieout, bucket: Bucket) -> None:
    bucket.put("lake/orders.csv", b"id\n1\n")
    put(tieout, {"a.csv": "id\n1\n"})
    orders = bucket.url("lake/orders.csv")
    for location, settings, fragments in [
        (bucket.url("lake/order.csv"), {}, ["no such key", 'did you mean "orders.csv"']),
        (bucket.url("no/where"), {}, ["no such key"]),
        (bucket.url("lake/*.parquet"), {}, ["no file matches"]),
        ("s3://absent/a.csv", {}, ['no bucket "absent"']),
        ("s3://absent", {}, ['no bucket "absent"']),
        (orders, {"AWS_SECRET_ACCESS_KEY": f"not-{SECRET_KEY}"}, ["access denied", "AWS_SECRET_ACCESS_KEY"]),
        (bucket.url(""), {"AWS_ACCESS_KEY_ID": "nobody"}, ["access denied", "AWS_ACCESS_KEY_ID"]),
        (orders, {"AWS_ENDPOINT_URL": bucket.endpoint.replace("//", f"//me:{SECRET_KEY}@")}, ["no user or password"]),
        (orders.replace("//", f"//me:{SECRET_KEY}@"), {}, ["takes no keys"]),
        (f"{orders}?secret_key={SECRET_KEY}", {}, ["takes no keys"]),
        ("s3://*/a.csv", {}, ["name one bucket"]),
    ]:
        outcome = tieout.run("diff", location, "a.csv", env=bucket.environment(**settings))
        assert_refused(outcome, *fragments)
        assert SECRET_KEY not in outcome.stderr


def test_an_endpoint_that_is_down(tieout: Tieout) -> None:
    put(tieout, {"a.csv": "id\n1\n"})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        outcome = tieout.run("diff", "s3://lake/a.csv", "a.csv", env=confined_environment(endpoint))
    assert_refused(outcome, f"cannot reach {endpoint}")
