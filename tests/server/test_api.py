import json
import os
import re
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import jsonschema
import pytest

from api_client import serve
from harness.binary import BINARY, ROOT, assert_refused, environment
from harness.suites import HERE, run_suite, write_suite

COUNT = {"type": "row_count", "dataset": "l", "condition": "eq"}
STUCK = COUNT | {"dataset": "./.stuck.csv", "enabled": False}


def started(tieout, *flags, **variables):
    return serve(BINARY, tieout.folder / "s.yaml", *flags, env=environment(**variables))


@pytest.fixture(autouse=True)
def _suite(tieout):
    tieout.write("l.csv", "id,price,name\n1,100,a\n2,100,b\n")
    tieout.write("r.csv", "id,price,name\n1,110,a\n2,100,b\n3,1,c\n")
    os.mkfifo(tieout.folder / ".stuck.csv")
    write_suite(tieout, COUNT, STUCK)


@pytest.fixture
def api(tieout):
    with started(tieout) as server:
        yield server


def body_for(api, **properties):
    tables = api.containers()
    reference = {"ref_datastore_id": 1, "ref_container_id": tables["r"], "id_field_names": ["id"]}
    return {"rule": "dataDiff", "container_id": tables["l"], "properties": reference | properties}


def test_a_check_is_created_run_edited_and_deleted_and_every_reply_fits_the_description(api):
    description = api.ok("GET", "/openapi.json")
    unused = {(method.upper(), path[4:]) for path, item in description["paths"].items() for method in item}

    def call(method, path, body=None):
        status, reply = api.call(method, path, body)
        route = re.sub(r"\d+", "{id}", path.split("?")[0])
        unused.discard((method, route))
        operation = description["paths"]["/api" + route][method.lower()]
        for value, part in ((reply, operation["responses"][str(status)]), (body, operation.get("requestBody"))):
            if value is not None:
                jsonschema.validate(
                    value, part["content"]["application/json"]["schema"] | {"components": description["components"]}
                )
        return reply

    def run():
        operation = call("POST", "/operations/run", {"check_ids": [check["id"]]})["id"]
        api.wait_while(operation, "queued", "running")
        return call("GET", f"/operations/{operation}")

    assert call("GET", "/health")["status"] == "ok"
    assert call("GET", "/datastores")["items"] == [{"id": 1, "name": "here", "type": "files"}]
    page = call("GET", "/containers?datastore=1&size=1&page=2")
    assert (page["items"][0]["name"], page["total"], page["pages"]) == ("r", 2, 2)
    assert [table["name"] for table in call("GET", "/containers/listing?datastore=1")] == ["l", "r"]
    assert call("GET", "/containers/1")["fields"][1] == {"name": "price", "type": "number"}

    check = call("POST", "/quality-checks", body_for(api, numeric_comparator={"epsilon": 0.1, "as_absolute": False}))
    anomaly = run()["results"][0]["anomaly_id"]
    assert call("GET", f"/anomalies/{anomaly}")["message"].startswith("There is 1 record that differs between r (3")
    assert [row["status"] for row in call("GET", f"/anomalies/{anomaly}/source-record")["items"]] == ["added"]
    accepted_rows = f"/quality-checks/{check['id']}/accepted-rows"
    assert call("POST", accepted_rows, {"rows": [{"status": "removed", "key": {"id": "9"}}]}) == {"added": 1}
    call("DELETE", f"/accepted-rows/{call('GET', accepted_rows)['items'][0]['id']}")
    check["properties"]["diff_change_types"] = ["removed", "changed"]
    call("PUT", f"/quality-checks/{check['id']}", check)
    assert run()["outcome"] == "pass"
    assert [point["status"] for point in call("GET", f"/quality-checks/{check['id']}")["trend"]] == ["fail", "pass"]
    assert "diff_change_types" not in call("GET", f"/anomalies/{anomaly}")["definition"]

    assert call("PUT", f"/anomalies/{anomaly}", {"status": "Acknowledged"})["status"] == "Acknowledged"
    assert call("GET", "/anomalies?status=Active")["total"] == 0
    assert api.call("PUT", "/anomalies", {"ids": [anomaly, 99], "status": "Resolved"})[0] == 404
    call("PUT", "/anomalies", {"ids": [anomaly], "status": "Active"})
    call("DELETE", f"/anomalies/{anomaly}?archive=true&status=Resolved")
    assert call("GET", "/anomalies?status=Active&status=Resolved")["total"] == 1
    call("PATCH", "/anomalies", [{"id": anomaly, "status": "Active"}])
    assert [call("GET", f"/anomalies?datastore=1&archived={which}")["total"] for which in ("include", "only")] == [1, 0]
    assert api.call("DELETE", "/anomalies", [{"id": anomaly, "archive": False}])[0] == 422
    call("DELETE", "/anomalies", [{"id": anomaly, "archive": True, "status": "Resolved"}])
    assert call("GET", "/anomalies?archived=only")["total"] == 1
    call("PATCH", "/anomalies", [{"id": anomaly, "status": "Active"}])
    assert call("GET", f"/anomalies?status=Active&quality_check={check['id']}")["total"] == 1

    call("PUT", f"/quality-checks/{check['id']}", {"status": "Disabled"})
    everything = call("POST", "/operations/run", {})
    assert everything["check_ids"] == [1]
    assert call("GET", "/operations")["total"] == 3
    refused = [{"id": check["id"], "archive": False}, {"id": check["id"], "status": "Gone"}]
    assert api.call("DELETE", "/quality-checks", refused)[0] == 422
    call("DELETE", "/quality-checks", [{"id": check["id"], "archive": True}])
    assert call("GET", f"/quality-checks/{check['id']}")["status"] == "Discarded"
    call("DELETE", f"/quality-checks/{check['id']}")
    assert [item["read_only"] for item in call("GET", "/quality-checks")["items"]] == [True, True]
    assert [api.call(method, "/quality-checks/1", {})[0] for method in ("PUT", "DELETE")] == [403, 403]
    assert unused == {("PUT", "/operations/abort/{id}"), ("GET", "/anomalies/{id}/repair")}


def test_accepted_rows_are_kept_with_their_check_and_stay_out_of_its_repair(tieout):
    row = {"status": "added", "key": {"id": "3"}, "right": {"price": "1", "name": "c"}, "reason": "new"}
    with started(tieout) as api:
        check = api.ok("POST", "/quality-checks", body_for(api, sql_table="shop.items"))["id"]
        path = f"/quality-checks/{check}/accepted-rows"
        assert api.ok("POST", path, {"rows": [row]}) == {"added": 1}
        assert api.ok("POST", path, {"rows": [row | {"reason": "wanted"}]}) == {"added": 0}
        status, refusal = api.call("POST", path, {"rows": [row, row | {"expires": "soon"}]})
        assert (status, refusal["detail"][0]["loc"]) == (422, ["body", "rows", "1"])
        assert api.call("POST", "/quality-checks/1/accepted-rows", {"rows": [row]})[0] == 409
    with started(tieout) as api:
        anomaly = api.run(check)["results"][0]["anomaly_id"]
        found = api.ok("GET", f"/anomalies/{anomaly}")["result"]["diff"]
        assert (found["rows"]["flagged"], found["accepted"]["reasons"]) == (1, [{"reason": "wanted", "rows": 1}])

        status, refusal = api.call("GET", f"/anomalies/{anomaly}/repair")
        assert status == 422
        assert "sql_dialect" in refusal["detail"][0]["msg"]
        script = api.send("GET", f"/api/anomalies/{anomaly}/repair?sql_dialect=mysql")[1].decode()
        assert "UPDATE `shop`.`items` SET `price` = 110 WHERE" in script
        assert "INSERT" not in script
        assert api.call("GET", "/anomalies/99/repair")[0] == 404
        assert api.call("DELETE", f"/quality-checks/{check}")[0] == 204
        assert api.call("DELETE", "/accepted-rows/1")[0] == 404


@pytest.mark.parametrize("key", ["sql", "accepted", "write_accepted", "export"])
def test_a_caller_cannot_name_a_path(api, key):
    assert api.call("POST", "/quality-checks", body_for(api, **{key: "rows.jsonl"}))[0] == 422


def test_a_released_history_keeps_its_checks_runs_and_anomalies(tieout):
    shutil.copy(ROOT / "tests/checks/history-v2.db", tieout.folder / "old.db")
    with started(tieout, "--store", str(tieout.folder / "old.db")) as api:
        check = api.ok("GET", "/quality-checks")["items"][-1]
        assert (check["description"], check["last_status"]) == ("made in a page", "fail")
        assert api.ok("GET", "/anomalies/1")["status"] == "Acknowledged"
        assert api.ok("GET", "/operations/1")["outcome"] == "fail"
        assert api.run(check["id"])["results"][0]["actual_text"] == "2"


def test_an_anomaly_keeps_its_explanation(tieout):
    tieout.write("l.csv", "id,name\n1,a\n2,b\n3,c\n4,d\n")
    tieout.write("r.csv", "id,name\n1,A\n2,B\n3,C\n4,x\n")
    with started(tieout) as api:
        check = api.ok("POST", "/quality-checks", body_for(api, explain=True))
        operation = api.ok("POST", "/operations/run", {"check_ids": [check["id"]]})["id"]
        api.wait_while(operation, "queued", "running")
        anomaly = api.ok("GET", f"/operations/{operation}")["results"][0]["anomaly_id"]
        explanation = api.ok("GET", f"/anomalies/{anomaly}")["result"]["diff"]["explanation"]
    assert (explanation["yaml"], explanation["remaining"]["changed"]) == ("ignore_case: [name]\n", 1)


def test_what_is_invalid_gets_a_422_with_its_place(api):
    good = body_for(api)
    for body, place in [
        (body_for(api, diff_change_types=[]), "properties/diff_change_types"),
        (body_for(api, diff_change_types=["moved"]), "properties/diff_change_types"),
        (body_for(api, diff_change_types=["added"]) | {"rule": "isReplicaOf"}, "properties/diff_change_types"),
        (body_for(api, id_field_names=["di"]), "properties/id_field_names"),
        (body_for(api, ref_container_id=99), "properties/ref_container_id"),
        (body_for(api, ref_datastore_id=2), "properties/ref_datastore_id"),
        (body_for(api, numeric_comparator={"epsilon": -1}), "properties/numeric_comparator/epsilon"),
        (body_for(api, id_field_names=[], duration_comparator={"millis": 5}), "properties"),
        (body_for(api, samples=10**6), "properties/samples"),
        (body_for(api, export="out.csv"), "properties/export"),
        (body_for(api, compare_dataset="../other.csv"), "properties/compare_dataset"),
        (good | {"container_id": "l.csv"}, "container_id"),
        (good | {"dataset": "l"}, "dataset"),
        (good | {"rule": "data_diff"}, "rule"),
        (good | {"status": "On"}, "status"),
        (good | {"fields": ["prise"]}, "fields"),
        (good | {"fields": {"a": 1}}, "fields"),
        (good | {"filter": "id >"}, "filter"),
        (good | {"properties": [1]}, "properties"),
        (good | {"rule": "notEmpty", "fields": ["prise"], "properties": {}}, "fields"),
        ({"rule": "anomaly", "properties": {"check": "nothing"}}, "properties/check"),
        (b"{", ""),
        (b'{"fields": ' + b"[" * 50_000, ""),
    ]:
        status, reply = api.call("POST", "/quality-checks", body)
        assert status == 422, (body, reply)
        assert reply["detail"][0].keys() == {"loc", "msg", "type"}
        assert "/".join(reply["detail"][0]["loc"][1:]) == place, reply
    assert api.ok("GET", "/quality-checks")["total"] == 2
    for method, path, body in [
        ("GET", "/anomalies?size=0", None),
        ("GET", "/anomalies?status=x", None),
        ("GET", "/anomalies?start_date=2024-01-01", None),
        ("GET", "/anomalies?quality_check=1&quality_check=2", None),
        ("POST", "/operations/run", {"type": "profile", "datastore_id": 1}),
        ("POST", "/operations/run", {"type": "scan", "incremental": True}),
        ("POST", "/quality-checks", good | {"coverage": 0.5}),
        ("POST", "/quality-checks", good | {"name": "c0"}),
        ("POST", "/operations/run", {"check_ids": [9]}),
    ]:
        assert api.call(method, path, body)[0] == 422


def test_the_guards(tieout):
    with started(tieout, "--allow-host", "checks.internal", TIEOUT_TOKEN="sesame") as anonymous:
        api = replace(anonymous, token="sesame")
        assert anonymous.token == ""
        for headers, status in [
            ({}, 200),
            ({"Authorization": ""}, 401),
            ({"Authorization": "Bearer sesam"}, 401),
            ({"Authorization": "Bearer sesamesesame"}, 401),
            ({"Host": "rebound.example"}, 403),
            ({"Host": "rebound.example@localhost"}, 403),
            ({"Host": "checks.internal"}, 200),
            ({"Origin": "https://other.example"}, 403),
            ({"Origin": "null"}, 403),
            ({"Origin": f"http://127.0.0.1:{api.port}"}, 200),
        ]:
            assert api.call("GET", "/datastores", **headers)[0] == status, headers
        assert anonymous.call("GET", "/health")[0] == 200
        assert api.call("POST", "/quality-checks", b" " * 300_000)[0] == 413
        assert [
            api.call(*request)[0]
            for request in [("GET", "/nothing"), ("POST", "/datastores", {}), ("GET", "/operations/7")]
        ] == [404, 405, 404]
        assert api.send("GET", "/app/../../s.yaml")[0].status == 404
        assert "default-src 'none'" in api.send("GET", "/")[0].getheader("Content-Security-Policy")
        assert_refused(tieout.run("serve", "s.yaml", "--port", "0"), "another tieout serve")
        assert_refused(tieout.run("serve", "s.yaml", "--port", str(api.port), "--store", "b.db"), "--port")
    assert_refused(tieout.run("serve", "s.yaml", env=environment(TIEOUT_TOKEN="")), "TIEOUT_TOKEN")


def test_no_sql_of_a_caller_reaches_a_database(tieout, postgres):
    postgres.execute("CREATE TABLE served AS SELECT 5 AS amount")
    write_suite(tieout, datasources=[{"name": "db", "type": "postgresql", "uri": postgres.url}])
    with started(tieout) as api:
        body = {"rule": "sum", "container_id": api.containers()["served"], "filter": "abs(amount) <> 424242"}
        checks = [
            api.ok("POST", "/quality-checks", body | {"properties": {"measure": measure, "condition": "gt"}})["id"]
            for measure in ("amount + 1", "pg_backend_pid()")
        ]
        assert [(result["status"], result["actual_text"]) for result in api.run(*checks)["results"]] == [
            ("pass", "6"),
            ("error", None),
        ]
    assert "424242" not in postgres.log()


def test_runs_queue_abort_and_outlive_a_kill(tieout):
    with started(tieout) as api:
        first, second, third, fourth = (
            api.ok("POST", "/operations/run", {"check_ids": [check]})["id"] for check in (2, 2, 1, 1)
        )
        api.wait_while(first, "queued")
        assert [api.ok("PUT", f"/operations/abort/{one}")["status"] for one in (third, first)] == ["aborted"] * 2
        assert api.call("PUT", f"/operations/abort/{first}")[0] == 409
        assert api.wait_while(second, "queued")["status"] == "running"
        statuses = [api.call("POST", "/operations/run", {"check_ids": [2]})[0] for _ in range(100)]
        assert statuses == [202] * 99 + [429]
        check = api.ok("POST", "/quality-checks", body_for(api))
    with started(tieout) as api:
        assert api.wait_while(fourth, "queued", "running")["outcome"] == "fail"
        assert [api.ok("GET", f"/operations/{one}")["status"] for one in (first, second, third)] == [
            "aborted",
            "failed",
            "aborted",
        ]
        assert api.ok("GET", f"/quality-checks/{check['id']}") == check


def test_writes_at_once_all_land_beside_a_run_from_the_command_line(tieout, api):
    body = body_for(api)
    shared = api.ok("POST", "/quality-checks", body)["id"]
    edits = [{"description": "d"}, {"filter": "id > 0"}, {"fields": ["name"]}, {"status": "Disabled"}]
    with ThreadPoolExecutor(12) as pool:
        jobs = [pool.submit(api.ok, "PUT", f"/quality-checks/{shared}", edit) for edit in edits]
        jobs += [
            pool.submit(run_suite, tieout),
            *(pool.submit(api.ok, "POST", "/quality-checks", body) for _ in range(20)),
        ]
    assert all(job.result() for job in jobs)
    assert all(edit.items() <= api.ok("GET", f"/quality-checks/{shared}").items() for edit in edits)
    assert api.ok("GET", "/quality-checks")["total"] == 23
    assert [item["quality_check_id"] for item in api.ok("GET", "/anomalies")["items"]] == [1]


def test_a_check_whose_datasource_has_left_is_listed_and_fails_to_run(tieout):
    with started(tieout) as api:
        check = api.ok("POST", "/quality-checks", body_for(api))["id"]
    write_suite(tieout, datasources=[HERE | {"name": "other", "path": "gone"}])
    with started(tieout) as api:
        assert api.ok("GET", "/quality-checks")["items"][0]["target"] is None
        assert api.run(check)["outcome"] == "error"
        assert api.ok("PUT", f"/quality-checks/{check}", {"status": "Disabled"})["problem"]
        assert api.call("GET", "/containers")[0] == 424


def test_a_client_creates_scans_and_archives(api):
    """These are the requests that qualytics-cli sends."""
    extras = {"coverage": 1.0, "tags": ["nightly"], "additional_metadata": {"uid": "a"}, "anomaly_message_field": None}
    check = api.ok("POST", "/quality-checks", body_for(api) | extras)
    assert (check["tags"], check["additional_metadata"]) == (["nightly"], {"uid": "a"})

    def listed(query):
        return [item["id"] for item in api.ok("GET", f"/quality-checks?datastore=1&{query}")["items"]]

    assert listed("tag=nightly&tag=other") == listed(f"tag=nightly&container={check['container_id']}") == [check["id"]]
    stuck = api.ok("POST", "/operations/run", {"check_ids": [2]})["id"]
    scan = api.ok("POST", "/operations/run", {"type": "scan", "datastore_id": 1, "incremental": False})
    assert (scan["status"], scan["result"], scan["end_time"], scan["check_ids"]) == (
        {},
        "queued",
        None,
        [1, check["id"]],
    )
    api.ok("PUT", f"/operations/abort/{stuck}")
    ended = api.wait_while(scan["id"], {})
    assert (ended["result"], ended["end_time"]) == ("success", ended["ended_at"])

    path = f"/quality-checks/{check['id']}"
    api.ok("DELETE", f"{path}?archive=true&status=Discarded&delete_anomalies=true")
    assert (listed(""), listed("archived=only")) == ([1, 2], [check["id"]])
    assert api.ok("GET", f"/anomalies?status=Resolved&quality_check={check['id']}")["total"] == 1
    assert api.ok("PUT", path, {"status": "Active"})["last_status"] == "fail"


def test_a_renamed_check_keeps_its_history_and_its_accepted_rows(api):
    check = api.ok("POST", "/quality-checks", body_for(api))["id"]
    row = {"status": "added", "key": {"id": "3"}, "right": {"price": "1", "name": "c"}}
    api.ok("POST", f"/quality-checks/{check}/accepted-rows", {"rows": [row]})
    api.run(check)
    assert api.ok("PUT", f"/quality-checks/{check}", {"name": "prices"})["active_anomalies"] == 1
    assert [(result["name"], result["actual_text"]) for result in api.run(check)["results"]] == [("prices", "1")]


def test_the_body_in_the_docs_runs(tieout):
    shutil.copytree(ROOT / "examples", tieout.folder / "examples")
    body = json.loads(re.search(r"```json\n(.*?)```", (ROOT / "docs/server.md").read_text(), re.DOTALL)[1])
    with serve(BINARY, tieout.folder / "examples/suite.yaml") as api:
        api.containers()
        assert api.run(api.ok("POST", "/quality-checks", body)["id"])["outcome"] in ("pass", "fail")


def test_slow_and_idle_clients_hold_up_no_other(api):
    with ExitStack() as stack:
        idle = [stack.enter_context(socket.create_connection(("127.0.0.1", api.port))) for _ in range(200)]
        for slow in idle[::2]:
            slow.sendall(b"GET /api/health HTTP/1.1\r\nHo")
        assert api.call("GET", "/health")[0] == 200
        # Had the answer waited for a thread, the server would first have given up on some of these and closed them.
        for connection in idle:
            with pytest.raises(BlockingIOError):
                connection.recv(1, socket.MSG_DONTWAIT)
