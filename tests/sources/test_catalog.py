"""Iceberg tables in a REST catalog, whose stand-in follows the catalog's OpenAPI description."""

import pyarrow as pa
import pytest

from harness.binary import assert_refused
from harness.iceberg import IcebergTable, field
from harness.lake import assert_same, counts, put
from harness.report import diff
from harness.web import json_reply, offline_environment, serve

pytest_plugins = ["harness.stores"]

SECRET = "a-catalog-secret-of-the-tests"


def refusal(status, message):
    return json_reply({"error": {"message": message, "type": "Exception", "code": status}}, status)


class Catalog:
    """Gives one item on each page of a listing."""

    def __init__(self):
        self.tables, self.tokens, self.site = {}, {SECRET}, None
        self.vend = dict

    def url(self, table, login=f"token={SECRET}"):
        return f"iceberg+{self.site.url}/api?warehouse=main&{login}" + (f"#{table}" if table else "")

    def page(self, request, member, items):
        at = int(request.query["pageToken"] or 0)
        return json_reply({member: items[at : at + 1], "next-page-token": str(at + 1) if items[at + 1 :] else None})

    def answer(self, request):
        if request.path == "/api/v1/oauth/tokens":
            if request.form["client_secret"] != SECRET:
                return json_reply({"error": "invalid_client", "error_description": request.form["client_secret"]}, 401)
            self.tokens.add(token := f"{SECRET}-{len(self.site.requests)}")
            return json_reply({"access_token": token, "token_type": "bearer", "expires_in": 3600})
        if request.token not in self.tokens:
            return refusal(419, f"The token {request.token} has expired")
        if request.path == "/api/v1/config":
            return json_reply({"defaults": {}, "overrides": {"prefix": f"houses/{request.query['warehouse']}"}})
        return self.route(request, request.path.removeprefix("/api/v1/houses/main/").split("/"))

    def route(self, request, parts):
        match parts:
            case ["namespaces"]:
                parent = tuple(filter(None, request.query.get("parent", "").split("\x1f")))
                under = [name[:-1] for name in self.tables if name[: len(parent)] == parent]
                spaces = {space[: len(parent) + 1] for space in under} - {parent}
                return self.page(request, "namespaces", sorted(spaces))
            case ["namespaces", space, "tables"]:
                names = [name for name in self.tables if "\x1f".join(name[:-1]) == space]
                return self.page(request, "identifiers", [{"namespace": each[:-1], "name": each[-1]} for each in names])
            case ["namespaces", space, "tables", name] if table := self.tables.get((*space.split("\x1f"), name)):
                return json_reply({"metadata": table.metadata()} | self.vend())
        return refusal(404, "Not found")


def orders(folder, **options):
    table = IcebergTable(folder, [field(1, "id", pa.int64())], **options)
    return table.commit(table.data({"id": [1, 2]})).commit(table.data({"id": [3]}))


@pytest.fixture
def catalog(tieout):
    made = Catalog()
    table = orders(tieout.folder / "orders")
    made.tables = dict.fromkeys([("sales", "items"), ("sales", "orders"), ("top", "eu", "a b"), ("zoo", "z")], table)
    put(tieout, {"a.csv": "id\n1\n2\n3\n"})
    with serve(made.answer) as made.site:
        yield made


def run(tieout, url, **settings):
    return tieout.run("diff", url, "a.csv", env=offline_environment(**settings))


def assert_read(tieout, url, **settings):
    result = diff(tieout, url, "a.csv", env=offline_environment(**settings))
    assert_same(result, 3)
    assert SECRET not in str(result)


def test_tables_and_their_versions(tieout, catalog):
    assert_read(tieout, catalog.url("sales.orders"))
    assert_read(tieout, catalog.url('top.eu."a b"', login=""), ICEBERG_TOKEN=SECRET)
    assert_read(tieout, catalog.url("orders", login=f"namespace=sales&credential=me:{SECRET}"))
    versions = [catalog.url("sales.orders@101"), catalog.url("sales.orders")]
    assert counts(diff(tieout, *versions, "-k", "id", env=offline_environment())) == (2, 0, 0, 1)


def test_every_page_of_a_listing_is_read(tieout, catalog):
    assert_refused(run(tieout, catalog.url("")), "sales.items", "sales.orders", "top.eu.", "zoo.z")
    assert_refused(run(tieout, catalog.url("sales.order")), 'did you mean "sales.orders"')


def test_a_suite_reads_a_catalog(tieout, catalog):
    tieout.write(
        "suite.yaml",
        f"datasources: [{{name: lake, type: iceberg, uri: '{catalog.url('')}&namespace=sales'}}]\n"
        "checks: [{name: copy, type: data_diff, datasource: lake, dataset: orders,\n"
        "          compare_datasource: lake, compare_dataset: items}]\n",
    )
    outcome = tieout.run("run", "suite.yaml", "--no-store", "--json", "-", env=offline_environment())
    assert outcome.returncode == 0, outcome.stderr
    assert any(request.path.endswith("/tables/items") for request in catalog.site.requests)
    assert SECRET not in outcome.stdout


@pytest.mark.parametrize("changes", [{"status": 429}, {"status": 503}, {"is_cut": True}])
def test_passing_trouble(tieout, catalog, changes):
    spoilt = catalog.site.spoil(lambda request: request.path.endswith("/orders"), 2, **changes)
    assert_read(tieout, catalog.url("sales.orders"))
    assert len(spoilt) == 2


def test_an_expired_token_is_renewed_or_named(tieout, catalog):
    def expire(request, reply):
        if request.path.endswith("/config"):
            catalog.tokens.clear()
        return reply

    catalog.site.trouble = expire
    assert_read(tieout, catalog.url("sales.orders", login=f"credential=me:{SECRET}"))
    assert [request.method for request in catalog.site.requests].count("POST") == 2
    for login, fragment in [(f"token={SECRET}", "expired"), (f"credential=me:x{SECRET}", "invalid_client")]:
        outcome = run(tieout, catalog.url("sales.orders", login=login))
        assert_refused(outcome, fragment)
        assert SECRET not in outcome.stderr


def test_the_credentials_that_a_catalog_gives_are_used_and_renewed(tieout, catalog, google):
    catalog.tables["sales", "far"] = orders(tieout.folder / "far", location=google.url("far"))
    google.upload(tieout.folder / "far", "far")
    tokens = iter(["expired"])

    def vend():
        config = {"gcs.oauth2.token": next(tokens, google.secret), "gcs.service.host": google.site.url}
        return {"storage-credentials": [{"prefix": google.url("far"), "config": config}]}

    catalog.vend = vend
    assert_read(tieout, catalog.url("sales.far"), STORAGE_EMULATOR_HOST=google.site.url)
    assert {request.token for request in google.site.requests} == {"expired", google.secret}
