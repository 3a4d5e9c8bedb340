"""The nesting and the aliases of a suite's YAML, and the size of a request to its server."""

import http.client
import json
from contextlib import closing, suppress

import pytest

from api_client import serve
from harness.binary import BINARY, Tieout, environment
from limits.capped import caps, refuses, run_capped

SUITE = """datasources: [{name: here, type: files, path: .}]
checks: [{name: c, type: row_count, datasource: here, dataset: t, condition: gt}]
"""
DRY_RUN = ["run", "s.yaml", "--dry-run"]
MOST_BODY_BYTES = 256 << 10


def aliases(first: str, *counts: int) -> str:
    """Returns YAML lists, each of which holds the given number of aliases of the one before."""
    lists = (f"x-{n + 1}: &a{n + 1} [{f'*a{n},' * count}]\n" for n, count in enumerate(counts))
    return f"x-0: &a0 {first}\n" + "".join(lists)


WITHIN = {
    "32 deep": f"x-a: {'[' * 32}{']' * 32}\n",
    "1,900,000 values": aliases("a", 1000, 1900),
    "250 MB of text": aliases("a" * 1_000_000, 249),
}
BEYOND = {
    "33 deep": (f"x-a: {'[' * 33}{']' * 33}\n", "32 deep"),
    "far too deep in brackets": (f"x-a: {'[' * 100_000}{']' * 100_000}\n", "32 deep"),
    "far too deep in dashes": (f"x-a:\n{'- ' * 100_000}a\n", "32 deep"),
    "a billion values": (aliases("a", 1000, 1000, 1000), "2,000,000 values"),
    "a billion merges": (
        "x-0: &a0 {a: b}\n" + "".join(f"x-{n + 1}: &a{n + 1} {{<<: [{f'*a{n},' * 1000}]}}\n" for n in range(3)),
        "2,000,000 values",
    ),
    "a terabyte of values": (aliases("a" * 1_000_000, 1000, 1000), "256 MB"),
    "a terabyte of keys": (aliases(f"\n  ? {'a' * 1_000_000}\n  : b", 1000, 1000), "256 MB"),
}


@pytest.mark.parametrize("case", WITHIN)
def test_yaml_within_the_limits(tieout: Tieout, case: str) -> None:
    tieout.write("s.yaml", WITHIN[case] + SUITE)
    outcome = run_capped(tieout, *DRY_RUN)
    assert (outcome.returncode, outcome.stdout[:5]) == (0, "VALID"), outcome.stderr


@pytest.mark.parametrize("case", BEYOND)
def test_yaml_beyond_the_limits(tieout: Tieout, case: str) -> None:
    tieout.write("s.yaml", BEYOND[case][0] + SUITE)
    refuses(tieout, DRY_RUN, "s.yaml:", BEYOND[case][1])


def test_a_file_too_large_for_a_suite(tieout: Tieout) -> None:
    with (tieout.folder / "s.yaml").open("wb") as sparse:
        sparse.truncate((64 << 20) + 1)
    refuses(tieout, DRY_RUN, "s.yaml is larger than")


def test_the_size_and_depth_of_a_request(tieout: Tieout) -> None:
    tieout.write("t.csv", "v\n1\n")
    tieout.write("s.yaml", SUITE)
    with serve(BINARY, tieout.folder / "s.yaml", env=environment(), preexec_fn=caps()) as api:

        def post(body: bytes) -> tuple[int, str]:
            status, reply = api.call("POST", "/operations/run", body)
            return status, json.dumps(reply)

        def post_in_chunks(body: bytes) -> int:
            """Posts the body in chunks, without a Content-Length, and returns the status."""
            with closing(http.client.HTTPConnection("127.0.0.1", api.port, timeout=180)) as connection:
                headers = {"Authorization": f"Bearer {api.token}", "Content-Type": "application/json"}
                connection.request("POST", "/api/operations/run", iter([body]), headers)
                return connection.getresponse().status

        largest = b"{}".ljust(MOST_BODY_BYTES)
        assert post(largest)[0] == post_in_chunks(largest) == 202
        status, reply = post(largest + b" ")
        assert (status, "262 KB at most" in reply) == (413, True)
        # The server may hang up before the client has sent it all.
        with suppress(ConnectionError):
            assert post_in_chunks(largest + b" ") == 413
        for depth, is_too_deep in ((16, False), (17, True), (100_000, True)):
            status, reply = post(b'{"check_ids":' + b"[" * depth + b"]" * depth + b"}")
            assert (status, "16 deep" in reply) == (422, is_too_deep)
        assert api.run(1)["outcome"] == "pass"
