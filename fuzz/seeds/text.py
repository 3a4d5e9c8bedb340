"""Seeds that are plain text. Expressions and checks are those of the tests and the manual."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def csv() -> Iterator[bytes]:
    for table in (
        'id,note\n1,"a,b"\r\n2,"say ""hi""\nthere"\r3,5" nail\n\n,\n4,"5" nail\n',
        "\ufeffsep=;\nday;price\n15.03.2024;1.250,50\n01.04.24;(12,5)\n",
        "Orders of March\n\nid\twhen\tflag\t\n1\t3/15/24 2:05 PM\ttrue\t\n2\t15 Mar 2024\tf\t\n",
        'id, name, at\n1, "Lee, Ann", 2024-03-01T10:00:00Z\n2, NA, 2024-03-01 10:00:00.5+05:30\n',
        'a|b\n{"x": [1]}|1e5\n|007\n',
        "one\n" + '"quoted words"\n\n' * 20,
    ):
        yield b"\0\0" + table.encode()
    for encoding in ("utf-16", "utf-16-be", "utf-32", "cp1252"):
        yield b"\0\5" + "name,size\nMüller,größer\nZoë,1 €\n".encode(encoding)
    yield b'\x7a\x10title\na;b\n1;NA\n2;""\ntotal\n'


def dialects() -> Iterator[bytes]:
    tables = (
        'a,b\n1,"x \\"y\\""\n2,\\N\n',
        "1\ta\\\tb\\\n\t\\N\n2\t\\0\t\n",
        "1\ta\\tb\\x41\\101\t\\N\n\\.\n",
        "1\x01a\x01\\N\n2\x01\x01b\n",
        '1,"a\\"b",""\n2,,"c\\\\"\n',
        "1,a\\,b,\\\\N\n",
        "1|a|\n2||b\n",
        "1\t\0\t\r\n",
        "id  name\n--- ------\n  1 Zoë\n  2 NULL\n\n(2 rows affected)\n",
    )
    for dialect, table in enumerate(tables):
        yield bytes([dialect, 0, 0]) + table.encode()
    yield b"\0\x0e\0a||b\n'x||y'||\\'\n"


def accepted() -> Iterator[bytes]:
    manual = (ROOT / "docs/repair.md").read_text(encoding="utf-8")
    yield from (line.encode() for line in manual.splitlines() if line.startswith('{"status"'))
    yield b'{"status": "added", "row": 3, "right": {"a": null, "b": "\\u00e9"}, "reason": "r", "expires": "2031-04-09"}'


def json() -> Iterator[bytes]:
    yield b'\0{"id": 1, "at": "2024-03-01", "tags": [1, {"a": null}]}\n\n{"id": -1.5e30, "note": "a\\n\\u00e9\\"}"}\r\n'
    yield b'\5[{"a": true, "b": {"c": "]"}},\n {"b": [], "a": false}, {}]'
    yield b'\0\xef\xbb\xbf{\n "n": 123456789012345678901234567890\n}\n{\n "n": "1"\n}'


def expressions() -> Iterator[bytes]:
    for name, mark in (("typed", ""), ("refused", ""), ("any_source", ""), ("any_source", "#")):
        for line in (ROOT / f"tests/expressions/{name}.sql").read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("--"):
                yield (mark + line).encode()
    yield b"round(sum(price * j) / count(*), 2) + count(DISTINCT name) - stddev(real)"
    yield b"max(day) > min(at) and count_if(flag) > avg(i)"


def suites() -> Iterator[bytes]:
    suite, *examples = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/checks.md").read_text(encoding="utf-8"), re.S)
    shop = "datasources: [{name: shop, type: files, path: .}]\nchecks:\n"
    variables = "SLACK_WEBHOOK=\nexport WAREHOUSE_URL='postgresql://u:p@db:1/d?a=b' # Kept\nLEGACY_PASSWORD=\"a\\nb\"\n"
    yield (ROOT / "examples/suite.yaml").read_bytes()
    yield f"{suite.replace('more/', 'm')}\f{shop}{examples[0]}\f{variables}".encode()
    for example in examples:
        yield (shop + example).encode()
    yield (
        b"x-both: &both {datasource: s, dataset: '*', compare_datasource: s, timeout: 5m, tags: [a], enabled: true}\n"
        b"datasources: [{name: s, type: mysql, uri: 'mysql://h/d', port: {{ PORT }}, options: {a: b}}]\n"
        b"checks:\n- {<<: *both, name: a, type: data_diff, key: id, tolerance: {p: 1%}, rename: {a: b}, allow: 1%,\n"
        b"   types: {a: date}, set: {a: b}, filter: [a, b],\n"
        b"   read: {delimiter: ';', skip_rows: 1, date_format: '%Y%m%d'}}\n"
        b"\f\fPORT=1"
    )


def values() -> Iterator[bytes]:
    for pair in (
        "1.50\n15e-1",
        "-123456789012345678901234567890123456789012.5\n1e40",
        "0.1\n0.10000000000000001",
        "NaN\n-Infinity",
        "true\nT",
        "2024-03-10T02:30:00.5\n2024-03-10 08:00:00.5+05:30",
        "-0001-02-28\n1970-01-01 00:00Z",
        "23:59:59.999999\n24:00",
        "-1 day, 23:00:00\n-PT1H",
        "P1W2DT3H4M5.5S\n3 days",
        "5fba94ed-9794-4965-ba6e-6ee3c0d22af9\n\\x00ff",
        '{"b": [1.0, null, "\\u00e9"], "a": {}}\n{"a": {}, "b": [1, null, "é"]}',
        "(1.250,50)\n",
        "−1'250.5\n",
        "12,34,567.5-\n",
        "15.03.2024 10:00\n%d.%m.%Y",
        "3/15/24 2:05 PM\n%m/%d/%y %I:%M %p",
        "15 Mar 2024\n%d %b %Y",
        "March 15, 2024 10:00:01 +0100\n%B %d, %Y %H:%M:%S %z",
    ):
        yield pair.encode()
    yield from (struct.pack(code, 0.1) for code in ("<e", "<f", "<d"))
