#!/usr/bin/env python3
"""Write the guide's example: made-up invoices, as exported from the old system and as they arrived in the new one.

Every row differs, for four reasons: a column has a new name, Y and N became booleans, times are Berlin's rather than
UTC, and amounts are rounded to cents. Behind those lie real errors: two wrong amounts, and the last days' invoices.
"""

import csv
from datetime import UTC, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from random import Random
from typing import Any
from zoneinfo import ZoneInfo

import pyarrow as pa
import pyarrow.parquet as pq
from make_orders import FAMILY_NAMES, GIVEN_NAMES

HERE = Path(__file__).parent
INVOICES, WRONG, LOST = 1000, 2, 12
CENT = Decimal("0.01")
Invoice = dict[str, Any]


def draw_invoices(rng: Random) -> list[Invoice]:
    invoices, now = [], datetime(2024, 1, 2, 8)
    for number in rng.sample(range(10_000, 100_000), INVOICES):
        now += timedelta(seconds=rng.randrange(60, 30_000))
        invoices.append(
            {
                "id": number,
                "client": f"{rng.choice(GIVEN_NAMES)} {rng.choice(FAMILY_NAMES)}",
                "issued": now,
                "amount": Decimal(rng.randrange(10_000, 900_000)).scaleb(-3),
                "paid": rng.choice("YYYN"),
            }
        )
    return invoices


def migrate(invoice: Invoice) -> Invoice:
    return {
        "id": invoice["id"],
        "customer": invoice["client"],
        "issued": invoice["issued"].replace(tzinfo=UTC).astimezone(ZoneInfo("Europe/Berlin")).replace(tzinfo=None),
        "amount": invoice["amount"].quantize(CENT, ROUND_HALF_UP),
        "paid": invoice["paid"] == "Y",
    }


def main() -> None:
    rng = Random(7)
    old = draw_invoices(rng)
    new = [migrate(invoice) for invoice in old[:-LOST]]
    for invoice in rng.sample(new, WRONG):
        invoice["amount"] += rng.randint(2, 9) * CENT
    with (HERE / "invoices_old.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(old[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(old)
    pq.write_table(pa.Table.from_pylist(new), HERE / "invoices_new.parquet")


if __name__ == "__main__":
    main()
