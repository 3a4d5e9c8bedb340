"""Proves pairs of rows identical inside Spark's JVM, so that only the other rows go through Python."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from tieout._options import Limits, Reports
from tieout.spark._hashes import Cell, UnhashableError, salted_hash
from tieout.spark._tasks import Plan

#: Under these keywords, a pair of identical rows adds one to the equal rows and changes nothing else.
HARMLESS_KEYWORDS = {
    *Limits.__annotations__,
    *Reports.__annotations__,
    *"key distinct duplicates columns ignore passthrough rename match_names left_name right_name".split(),
    *"tolerance ignore_whitespace ignore_case ignore_unicode_form only allow strict_types samples mask".split(),
}
#: Even shuffled tables of 100 million rows share about 100 keys among this many first rows.
PROBED_ROWS = 100_000
LEAST_PROBED_PARTNERS = 20
#: If a larger share of the partners differs, reading the tables twice costs more than the sieve saves.
MOST_DIFFERING_SHARE = 0.25
#: Up to this many hashes of keys are sent to every executor. With more, Spark shuffles the rows to pick the suspects.
MOST_BROADCAST_KEYS = 1_000_000


@dataclass(frozen=True)
class Sieved:
    identical_pairs: int
    #: These are all other rows of each side. A last column holds half of each row's fingerprint.
    suspects: list[DataFrame]
    #: Reading the suspects must give these numbers of rows, and this XOR of their last column.
    suspect_rows: list[int]
    checksum: int


@dataclass(frozen=True)
class HashedTable:
    """Holds a table whose columns are named c0, c1 and so on, and the SQL of its hashes."""

    rows: DataFrame
    key: str
    fingerprint: tuple[str, str]

    def hashes(self, side: int) -> DataFrame:
        high, low = self.fingerprint
        return self.rows.selectExpr(f"{self.key} AS key", f"{high} AS high", f"{low} AS low", f"{side}Y AS side")

    def rows_under(self, keys: DataFrame) -> DataFrame:
        picked = self.rows.selectExpr("*", f"{self.key} AS key").join(keys, "key", "left_semi").drop("key")
        return picked.selectExpr("*", f"{self.fingerprint[0]} AS high")


def first_rows(table: DataFrame, count: int) -> pa.Table:
    # Without one partition, Spark would read the start of each, and keep the rows that arrive first.
    return table.coalesce(1).limit(count).toArrow()


def hashed(tables: Sequence[DataFrame], side: int, columns: list[tuple[int, int, bool]], seed: int) -> HashedTable:
    own, other = tables[side].schema, tables[1 - side].schema
    cells = [Cell(f"c{pair[side]}", own[pair[side]].dataType, other[pair[1 - side]].dataType) for pair in columns]
    salts = Random(seed)
    key = [cell for cell, (_, _, identifies) in zip(cells, columns, strict=True) if identifies]
    high, low = (salted_hash(cells, salts.getrandbits(63), identifies=False) for _ in range(2))
    return HashedTable(tables[side], salted_hash(key, salts.getrandbits(63), identifies=True), (high, low))


def mostly_differ(sides: Sequence[HashedTable]) -> bool:
    heads = [first_rows(table.hashes(side), PROBED_ROWS) for side, table in enumerate(sides)]
    # One row stands for each key, so that a key which repeats does not multiply in the join.
    left, right = (head.group_by("key").aggregate([("high", "min")]) for head in heads)
    partners = left.join(right, "key", join_type="inner", right_suffix="_right")
    differing = len(partners.filter(pc.field("high_min") != pc.field("high_min_right")))
    return len(partners) >= LEAST_PROBED_PARTNERS and differing > MOST_DIFFERING_SHARE * len(partners)


def judge_keys(sides: Sequence[HashedTable], partitions: int) -> DataFrame:
    """Returns the numbers of rows under each hash of a key. The hash is NULL where they are one identical pair."""
    left, right = (table.hashes(side) for side, table in enumerate(sides))
    # Nearly all keys differ, so grouping them before the shuffle too would be wasted.
    hashes = left.union(right).repartition(partitions, "key")
    return hashes.sparkSession.sql(
        "SELECT if(count(*) = 2 AND sum(side) = 1 AND bit_xor(high) = 0 AND bit_xor(low) = 0, NULL, key) AS key,"
        " count(*) - sum(side) AS left_rows, sum(side) AS right_rows, bit_xor(high) AS checksum"
        " FROM {hashes} AS hashes GROUP BY hashes.key",
        hashes=hashes,
    )


def sieve(plan: Plan, tables: Sequence[DataFrame]) -> Sieved | None:
    """Takes tables whose columns are named c0, c1 and so on. Returns None if every row must go to the engine."""
    needs_every_row = any(value is not False for name, value in plan.keywords.items() if name not in HARMLESS_KEYWORDS)
    columns = plan.part().exactly_matched_columns()
    if needs_every_row or not columns:
        return None
    try:
        sides = [hashed(tables, side, columns, plan.seed) for side in (0, 1)]
    except UnhashableError:
        return None
    if mostly_differ(sides):
        return None

    judged = judge_keys(sides, plan.partitions)
    session = judged.sparkSession
    # The groups of the settled pairs and of the totals sort first, so that one job gives them and the first keys.
    # The inner grouping spares ROLLUP, which doubles its input, from seeing each settled pair.
    listed: pa.Table = session.sql(
        "SELECT key, grouping(key) AS is_total, sum(left_rows) AS left_rows, sum(right_rows) AS right_rows,"
        " bit_xor(checksum) AS checksum FROM (SELECT key, sum(left_rows) AS left_rows, sum(right_rows) AS right_rows,"
        " bit_xor(checksum) AS checksum FROM {judged} GROUP BY key) GROUP BY ROLLUP(key)"
        f" ORDER BY key NULLS FIRST LIMIT {MOST_BROADCAST_KEYS + 2}",
        judged=judged,
    ).toArrow()
    sums = {row["is_total"]: row for row in listed.filter(pc.field("key").is_null()).to_pylist()}
    pairs = sums[0]["left_rows"] if 0 in sums else 0
    total = {name: value or 0 for name, value in sums.get(1, dict.fromkeys(listed.column_names)).items()}
    if len(listed) < MOST_BROADCAST_KEYS + 2:
        keys = session.createDataFrame(listed.select(["key"]).drop_null()).hint("broadcast")
    else:
        keys = judged.where("key IS NOT NULL").select("key")
    suspect_rows = [total["left_rows"] - pairs, total["right_rows"] - pairs]
    return Sieved(pairs, [side.rows_under(keys) for side in sides], suspect_rows, total["checksum"])
