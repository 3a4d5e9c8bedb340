#!/usr/bin/env python3
"""Write the example: a shop's made-up orders, as exported from the old system and as they arrived in the new one.

The migration has five faults. It stored India's local times as UTC, rounded some prices to 2 places, padded a few
names, lost a few orders, and holds a few that the export does not.
"""

import csv
from dataclasses import asdict, dataclass, fields, replace
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
ORDERS, ROUNDED, PADDED, LOST, NEW = 400, 12, 4, 3, 2
GIVEN_NAMES = ["Aarav", "Amara", "Chloé", "Diego", "Emma", "Hana", "Jonas", "Liam", "Mateo", "Noor", "Priya", "Zoë"]
FAMILY_NAMES = ["Becker", "Costa", "Dubois", "García", "Iyer", "Kim", "Müller", "Novak", "O'Brien", "Okafor", "Rao"]
REGIONS = {"US": 45, "EU": 33, "UK": 15, "IN": 7}
STATUSES = {"delivered": 70, "shipped": 15, "packed": 8, "returned": 7}
NEW_SCHEMA = pa.schema(
    {
        "order_id": pa.int64(),
        "customer": pa.string(),
        "region": pa.string(),
        "status": pa.string(),
        "quantity": pa.int32(),
        "price": pa.decimal128(12, 3),
        "ordered_at": pa.timestamp("us"),
    }
)


@dataclass
class Order:
    order_id: int
    customer: str
    region: str
    status: str
    quantity: int
    price: Decimal
    ordered_at: datetime


def draw_orders(rng: Random, count: int) -> list[Order]:
    orders, now = [], datetime(2024, 3, 1, 8)
    for order_id in range(1001, 1001 + count):
        now += timedelta(seconds=rng.randrange(60, 9000))
        order = Order(
            order_id,
            customer=f"{rng.choice(GIVEN_NAMES)} {rng.choice(FAMILY_NAMES)}",
            region=rng.choices(list(REGIONS), list(REGIONS.values()))[0],
            status=rng.choices(list(STATUSES), list(STATUSES.values()))[0],
            quantity=rng.choice([1, 1, 1, 2, 2, 3, 4, 6, 12]),
            price=Decimal(rng.randrange(399, 24_000)).scaleb(-2),
            ordered_at=now,
        )
        orders.append(order)
    return orders


def migrate(order: Order) -> Order:
    shift = timedelta(hours=5, minutes=30) if order.region == "IN" else timedelta()
    price = order.price.quantize(Decimal("0.01"), ROUND_HALF_UP)
    return replace(order, price=price, ordered_at=order.ordered_at + shift)


def main() -> None:
    rng = Random(7)
    orders = draw_orders(rng, ORDERS + NEW)
    old = orders[:ORDERS]
    lost = rng.sample(old, LOST)
    for order in rng.sample([order for order in old if order not in lost], ROUNDED):
        order.price += Decimal(rng.randint(1, 9)).scaleb(-3)
    new = [migrate(order) for order in orders if order not in lost]
    for order in rng.sample(new[:-NEW], PADDED):
        order.customer += "  "
    new.sort(key=lambda order: order.region)

    with (HERE / "orders_old.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, [field.name for field in fields(Order)], lineterminator="\n")
        writer.writeheader()
        writer.writerows(map(asdict, old))
    pq.write_table(pa.Table.from_pylist(list(map(asdict, new)), NEW_SCHEMA), HERE / "orders_new.parquet")


if __name__ == "__main__":
    main()
