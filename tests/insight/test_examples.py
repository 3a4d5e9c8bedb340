"""The examples that the viewer gets are those of a naive search, whatever path the rows take."""

import json
import re
from random import Random

from harness.modes import every_mode
from insight.tables import write_parquet

ROWS = 3000


def test_each_column_cause_and_slice_has_its_first_rows(tieout):
    rng = Random(1)
    left = [{"id": row, "shop": f"s{row // 1000}", "name": f"n{row}", "price": 100 + row} for row in range(ROWS)]
    right, expected = [dict(row) for row in left], {}
    for row in right[1500:]:
        for column, cause, value in [
            ("name", "case", row["name"].upper()),
            ("name", "whitespace", row["name"] + " "),
            ("price", "sign", -row["price"]),
        ]:
            if rng.random() < 0.2:
                row[column] = value
                for topic in [(column, None, None), (column, cause, None), (None, None, row["shop"])]:
                    expected.setdefault(topic, []).append(row["id"])
                break
    for name, rows in [("l.parquet", left), ("r.parquet", right)]:
        rng.shuffle(rows)
        write_parquet(tieout, name, {column: [row[column] for row in rows] for column in rows[0]})
    for mode in every_mode(large=True, has_csv=False, has_parquet=True):
        mode.run(tieout, ["diff", "l.parquet", "r.parquet", "-k", "id", "--by", "shop", "--html", "r.html"])
        data = re.search(r'id="tieout-data">(.*?)</script>', (tieout.folder / "r.html").read_text())[1]
        found = {
            tuple(map(topic.get, ["column", "cause", "slice"])): [int(row["key"]["id"]) for row in topic["samples"]]
            for topic in json.loads(data)["result"]["examples"]
        }
        assert found == {topic: ids[:20] for topic, ids in expected.items()}, mode
