"""MySQL's types, settings and ways to connect. With TIEOUT_MYSQL_PREFIX they run against MariaDB."""

import datetime as dt
import struct
import subprocess
from decimal import Decimal

import pyarrow as pa
import pytest

from harness.binary import Tieout, assert_refused
from harness.database_diffs import assert_holds, assert_same, cells_of, diff, fresh_name, store
from harness.servers import Mysql

WIDEST = "-" + "9" * 35 + "." + "9" * 30
# Each entry has a column declaration, literals, and the same values in Arrow.
TYPES = [
    ("tinyint", ["-128", "127"], pa.array([-128, 127], pa.int8())),
    ("tinyint unsigned", ["255"], pa.array([255], pa.uint8())),
    ("smallint", ["-32768"], pa.array([-32768], pa.int16())),
    ("mediumint", ["-8388608"], pa.array([-8388608], pa.int32())),
    ("int unsigned zerofill", ["4294967295", "7"], pa.array([2**32 - 1, 7], pa.uint32())),
    ("bigint", [str(-(2**63))], pa.array([-(2**63)])),
    ("bigint unsigned", [str(2**64 - 1), "0"], pa.array([2**64 - 1, 0], pa.uint64())),
    ("float", ["1.0000001", "16777216", "1e-38"], pa.array([1.0000001, 16777216, 1e-38], pa.float32())),
    ("double", ["0.30000000000000004", "1.7976931348623157e308"], pa.array([0.1 + 0.2, 1.7976931348623157e308])),
    ("decimal(12,2)", ["-0.05", "0"], pa.array([Decimal("-0.05"), Decimal(0)], pa.decimal128(12, 2))),
    ("decimal(6,0) zerofill", ["12", "0"], pa.array([Decimal(12), Decimal(0)], pa.decimal128(6, 0))),
    ("decimal(3,3)", ["0.125"], pa.array([Decimal("0.125")], pa.decimal128(3, 3))),
    ("decimal(65,30)", [WIDEST], pa.array([Decimal(WIDEST)], pa.decimal256(65, 30))),
    ("bit(1)", ["0", "1"], pa.array([0, 1], pa.uint8())),
    ("bit(12)", ["b'100000000001'"], pa.array([2049], pa.uint16())),
    ("bit(64)", ["0xFFFFFFFFFFFFFFFE"], pa.array([2**64 - 2], pa.uint64())),
    ("year", ["0", "2155"], pa.array([0, 2155], pa.uint16())),
    ("date", ["'0001-01-01'", "'9999-12-31'"], pa.array([dt.date.min, dt.date.max])),
    ("datetime(6)", ["'9999-12-31 23:59:59.999999'", "'0001-01-01'"], pa.array([dt.datetime.max, dt.datetime.min])),
    ("timestamp(3) NULL", ["'1970-01-01 00:00:01.5'"], pa.array([1_500_000], pa.timestamp("us", "UTC"))),
    ("time(6)", ["'00:00'", "'23:59:59.999999'"], pa.array([dt.time.min, dt.time.max])),
    ("time(1)", ["'838:59:59'", "'-00:00:00.5'"], pa.array([3020399_000, -500], pa.duration("ms"))),
    ("json", ["""'{"b": 1.5, "a": [null]}'""", "'null'"], pa.array(['{"a":[null],"b":1.50}', "null"], pa.json_())),
    ("enum('a', 'é')", ["'é'", "'a'"], pa.array(["é", "a"])),
    ("set('a', 'b')", ["'b,a'", "''"], pa.array(["a,b", ""])),
    ("char(5)", ["' a '", "''"], pa.array([" a", ""])),
    ("varchar(5)", ["'😀\\0 '"], pa.array(["😀\0 "])),
    ("varchar(5) COLLATE utf8mb4_bin", ["'é'"], pa.array(["é"])),
    ("varchar(5) CHARACTER SET latin1", ["'é€'"], pa.array(["é€"])),
    ("text CHARACTER SET utf16", ["'😀'"], pa.array(["😀"])),
    ("char(5) CHARACTER SET sjis", ["'日本'"], pa.array(["日本"])),
    ("binary(3)", ["0xFF20"], pa.array([b"\xff \0"])),
    ("blob", ["0x00FF", "''"], pa.array([b"\0\xff", b""])),
    ("point", ["point(1, 2)"], pa.array([struct.pack("<IBIdd", 0, 1, 1, 1, 2)])),
]


@pytest.mark.parametrize(("declaration", "literals", "values"), TYPES, ids=[each[0] for each in TYPES])
def test_types(mysql: Mysql, tieout: Tieout, declaration: str, literals: list[str], values: pa.Array) -> None:
    assert_holds(tieout, store(mysql, declaration, literals), values)


AWKWARD = ["''", "'NULL'", r"'\\N'", r"'a\tb\nc\r\0d'", r"'C:\\new\\'", "'\"quoted\"'", r"'ends in a break\n'"]
# OUTFILE rounds a float to six digits, pads with zeros, and writes bits and text in other character sets as raw bytes.
WRITTEN_OUT = [("text", AWKWARD), ("blob", ["0x00FF0A5C09"])] + [
    each[:2]
    for each in TYPES
    if not any(word in each[0] for word in ("float", "zerofill", "bit(", "year", "CHARACTER SET"))
]


@pytest.mark.parametrize(("declaration", "literals"), WRITTEN_OUT, ids=[each[0] for each in WRITTEN_OUT])
def test_a_table_is_the_same_as_its_outfile(
    mysql: Mysql, tieout: Tieout, declaration: str, literals: list[str]
) -> None:
    location = store(mysql, declaration, literals)
    table = location.partition("#")[2]
    path = mysql.folder / f"{table}.txt"
    # The NULL comes first, so that the file ends with the last value.
    mysql.execute(f"SET time_zone = '+00:00'; SELECT * FROM {table} ORDER BY v IS NOT NULL, id INTO OUTFILE '{path}'")
    flags = ["--right-no-header", "--right-dialect", "mysql", "--right-encoding", "utf-8"]
    assert_same(tieout, location, str(path), "-k", "id", *flags)


def test_a_type_of_the_servers_own(mysql: Mysql, tieout: Tieout) -> None:
    if mysql.is_mariadb:
        location = store(mysql, "uuid", ["'00010203-0405-0607-0809-0a0b0c0d0e0f'"])
        assert_holds(tieout, location, pa.array([bytes(range(16))], pa.uuid()))
    else:
        location = store(mysql, "vector(2)", ["string_to_vector('[1, 2]')"])
        for each in (location, location.replace("#", "#SELECT * FROM ")):
            assert_holds(tieout, each, pa.array([struct.pack("<2f", 1, 2)]))


@pytest.mark.parametrize(
    ("declaration", "cells"),
    [
        ("date", ["0000-00-00", "2024-00-00", "2023-02-31"]),
        ("datetime", ["0000-00-00 00:00:00", "2024-01-00 12:00:00"]),
        ("timestamp NULL", ["0000-00-00 00:00:00"]),
    ],
)
def test_dates_that_do_not_exist(mysql: Mysql, tieout: Tieout, declaration: str, cells: list[str]) -> None:
    assert cells_of(tieout, store(mysql, declaration, [f"'{cell}'" for cell in cells])) == cells


def test_computed_columns(mysql: Mysql, tieout: Tieout) -> None:
    table = store(mysql, "bit(16)", ["12", "5"]).partition("#")[2]
    computed = "NULL AS a, 1 / 8 AS b, -2147483648 - 1 AS c, 1e0 AS d, max(v) AS e, coalesce(min(v), max(v)) AS f"
    tieout.write("computed.csv", "a,b,c,d,e,f\n,0.125,-2147483649,1,12,5\n")
    for flags in ([], ["--ignore", "d"]):
        assert_same(tieout, f"{mysql.url}#SELECT {computed} FROM {table}", "computed.csv", *flags)


def test_the_servers_settings_do_not_matter(mysql: Mysql, tieout: Tieout) -> None:
    table = fresh_name()
    mysql.execute(
        f"CREATE TABLE {table} (instant timestamp NULL, clock datetime, padded char(5)); SET time_zone = '+00:00';"
        f"INSERT INTO {table} VALUES ('2024-01-01', '2024-01-01', 'é'), (NULL, NULL, 'b')"
    )
    tieout.write("rows.csv", "instant,clock,padded\n2024-01-01 00:00Z,2024-01-01 00:00+09,é\n,,b\n")
    odd = {
        "time_zone": "'+05:30'",
        "sql_select_limit": "1",
        "sql_mode": "'ANSI_QUOTES,PAD_CHAR_TO_FULL_LENGTH,NO_ENGINE_SUBSTITUTION'",
    }
    mysql.execute("".join(f"SET GLOBAL {name} = {value};" for name, value in odd.items()))
    try:
        assert_same(tieout, f"{mysql.url}#{table}", "rows.csv", "--left-timezone", "Asia/Tokyo")
    finally:
        mysql.execute("".join(f"SET GLOBAL {name} = DEFAULT;" for name in odd))


@pytest.mark.parametrize(
    ("declaration", "text", "unmapped"),
    [
        ("char(5) CHARACTER SET sjis", "日?", "f040"),
        ("text CHARSET gbk", "日", "a140"),
        ("text CHARSET cp1250", "ř", "81"),
    ],
    ids=["sjis", "gbk", "cp1250"],
)
def test_characters_that_unicode_lacks(
    mysql: Mysql, tieout: Tieout, declaration: str, text: str, unmapped: str
) -> None:
    location = store(mysql, declaration, [f"'{text}'", "''", f"0x3F{unmapped}"])
    query = location.replace("#", "#SELECT * FROM ")
    for each in (location, query):
        assert_holds(tieout, each, pa.array([text, "", f"\\x3f{unmapped}"]))
    assert "legacy_text" in [note["code"] for note in diff(tieout, f"{query} ORDER BY id", location)["notes"]]


def test_group_concat_is_not_cut(mysql: Mysql, tieout: Tieout) -> None:
    table = store(mysql, "text", ["repeat('a', 2000)", "'end'"]).partition("#")[2]
    tieout.write("joined.csv", f"v\n{'a' * 2000}-end\n")
    assert_same(tieout, f"{mysql.url}#SELECT group_concat(v ORDER BY id SEPARATOR '-') AS v FROM {table}", "joined.csv")


def test_a_value_that_the_server_gives_up_on(mysql: Mysql, tieout: Tieout) -> None:
    """The server sends NULL for a value over max_allowed_packet, so the two sides would look equal."""
    left, right = (f"{mysql.url}#SELECT repeat('{letter}', @@max_allowed_packet + 1) AS v" for letter in "ab")
    assert_refused(tieout.run("diff", left, right), "cut the result short", "max_allowed_packet")


def test_other_warnings_are_noted_without_their_values(mysql: Mysql, tieout: Tieout) -> None:
    table = store(mysql, "text", ["'secret'"]).partition("#")[2]
    result = diff(tieout, f"{mysql.url}#SELECT CAST(v AS char(2)) AS v FROM {table}", f"{mysql.url}#SELECT 'se' AS v")
    (note,) = result["notes"]
    assert "code 1292" in note["message"]
    assert "secret" not in note["message"]


def test_an_invisible_column_is_noted(mysql: Mysql, tieout: Tieout) -> None:
    table = fresh_name()
    mysql.execute(
        f"CREATE TABLE {table} (id int, unseen int INVISIBLE AUTO_INCREMENT PRIMARY KEY);INSERT INTO {table} VALUES (1)"
    )
    result = diff(tieout, f"{mysql.url}#{table}", f"{mysql.url}#SELECT 1 AS id", "-k", "auto")
    (note,) = (note["message"] for note in result["notes"] if note["code"] == "invisible_columns")
    assert "1 invisible column (unseen)" in note
    assert result["key"] == ["id"]


def test_a_socket_localhost_and_no_database(mysql: Mysql, tieout: Tieout) -> None:
    location = store(mysql, "int", ["1"])
    table = location.partition("#")[2]
    by_socket = f"mariadb://root@/?socket={mysql.socket}"
    assert_same(tieout, f"{by_socket}#tieout.{table}", location.replace("127.0.0.1", "localhost"))
    assert_refused(tieout.run("diff", f"{by_socket}#{table}", location), "no database is named")


def test_a_first_login_without_tls(mysql: Mysql, tieout: Tieout) -> None:
    """MySQL has not cached the password's hash yet, so the client must encrypt it with the server's public key."""
    user = fresh_name()
    mysql.execute(f"CREATE USER {user} IDENTIFIED BY 'p@ss/#é'; GRANT SELECT ON tieout.* TO {user}")
    url = f"mysql://{user}:p%40ss%2F%23é@127.0.0.1:{mysql.port}/tieout?ssl-mode=disabled"
    assert_same(tieout, f"{url}#SELECT 1 AS id", f"{mysql.url}#SELECT 1 AS id")


def test_tls(mysql: Mysql, tieout: Tieout) -> None:
    def connect(parameters: str) -> subprocess.CompletedProcess[str]:
        return tieout.run("diff", f"{url}?{parameters}#SELECT 1", f"{mysql.url}#SELECT 1")

    user = fresh_name()
    mysql.execute(
        f"CREATE USER {user} IDENTIFIED BY '{mysql.password}' REQUIRE SSL; GRANT SELECT ON tieout.* TO {user}"
    )
    url = mysql.url.replace(f"//{mysql.user}:", f"//{user}:")
    authority = mysql.folder / "data/ca.pem"
    if not authority.exists():  # MySQL generates its own certificates, but MariaDB does not.
        url = mysql.url
        assert_refused(connect("ssl-mode=required"), "no TLS")
        return
    for parameters in ("", "ssl_mode=REQUIRED", f"ssl-ca={authority}"):
        assert connect(parameters).returncode == 0
    assert_refused(connect("ssl-mode=disabled"), "denied")
    # This certificate did not sign the server's.
    assert_refused(connect(f"ssl-mode=verify-ca&ssl-ca={mysql.folder}/data/client-cert.pem"), "cannot connect", "TLS")
    assert_refused(connect("ssl-mode=verify-identity"), "needs ssl-ca")


def test_mistyped_parameters(mysql: Mysql, tieout: Tieout) -> None:
    for parameters, meant in {"sslmode=required": "ssl-mode", "ssl-mode=require": "required"}.items():
        location = f"{mysql.url}?{parameters}#SELECT 1"
        assert_refused(tieout.run("diff", location, location), f'did you mean "{meant}"')
