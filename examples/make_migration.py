#!/usr/bin/env python3
"""Print SQL that makes a made-up shop in MySQL, or its migrated copy in PostgreSQL.

The copy has other names, instants for Berlin's local times, rounded totals, booleans for Y and N, and audit columns.
It also has five errors, and some of its page views were loaded twice.
"""

import argparse
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random
from zoneinfo import ZoneInfo

Cell = int | str | bool | Decimal | datetime | None
FIRST_NAMES = ["Ana", "Ben", "Chloé", "Dev", "Emma", "Hana", "Jonas", "Priya", "Zoë"]
LAST_NAMES = ["Dubois", "Kim", "Müller", "Novak", "O'Neil", "Rao", "Silva"]
GOODS = ["Oak shelf", "Elm stool", "Wool rug", "Desk lamp", "Steel hook"]


@dataclass
class Table:
    #: Each of these has the old definition and the new one.
    names: tuple[str, str]
    columns: tuple[str, str]
    rows: list[list[Cell]]


def make_shop(rng: Random) -> dict[str, Table]:
    def moment() -> datetime:
        # The hours avoid those that the clocks skip or repeat.
        return datetime(2024, 1, 1, 6) + timedelta(days=rng.randrange(365), seconds=rng.randrange(60_000))

    def money(places: int) -> Decimal:
        return Decimal(rng.randrange(10**places, 500 * 10**places)).scaleb(-places)

    def name() -> str:
        return f"{rng.choice(FIRST_NAMES)} {rng.choice(LAST_NAMES)}"

    tables = [
        Table(
            ("Customers", "customers"),
            (
                "CustomerId int PRIMARY KEY, FullName varchar(40), Email varchar(40), Active char(1)",
                "customer_id int PRIMARY KEY, full_name text, email text, active boolean",
            ),
            [[n, name(), f"c{n}@example.com", rng.random() < 0.8] for n in range(1, 301)],
        ),
        Table(
            ("Orders", "orders"),
            (
                "OrderId int PRIMARY KEY, CustomerId int, Currency char(3), Total decimal(10,3), PlacedAt datetime",
                "order_id int PRIMARY KEY, customer_id int, currency text, total numeric(10,2), placed_at timestamptz",
            ),
            [[n, rng.randint(1, 300), rng.choice(["EUR", "CHF"]), money(3), moment()] for n in range(1001, 2001)],
        ),
        Table(
            ("OrderItems", "order_items"),
            (
                "OrderId int, LineNo int, Sku varchar(8), Quantity int, PRIMARY KEY (OrderId, LineNo)",
                "order_id int, line_no int, sku text, quantity int",
            ),
            [[n, line, f"S{rng.randint(100, 199)}", rng.randint(1, 9)] for n in range(1001, 2001) for line in (1, 2)],
        ),
        Table(
            ("Prod", "products"),
            (
                "Sku varchar(8) UNIQUE, Descr varchar(80), Price decimal(8,2)",
                "sku text, description text, price numeric(8,2)",
            ),
            [[f"S{n}", f"{rng.choice(GOODS)}, model {n}", money(2)] for n in range(100, 200)],
        ),
        Table(
            ("Payments", "payments"),
            (
                "PaymentId int PRIMARY KEY, OrderId int, Amount decimal(10,2), PaidAt datetime",
                "payment_id int PRIMARY KEY, order_id int, amount numeric(10,2), paid_at timestamptz",
            ),
            [[n, 1000 + n, money(2), moment()] for n in range(1, 801)],
        ),
        Table(
            ("PageViews", "page_views"),
            (
                "CustomerId int, Page varchar(20), ViewedAt datetime",
                "customer_id int, page text, viewed_at timestamptz",
            ),
            [[rng.randint(1, 300), rng.choice(["/", "/cart", "/search"]), moment()] for _ in range(3000)],
        ),
    ]
    return {table.names[1]: table for table in tables}


def plant_errors(shop: dict[str, Table]) -> None:
    shop["customers"].rows[41][2] = None
    del shop["orders"].rows[500]
    shop["order_items"].rows[76][3] = 0
    shop["products"].rows[7][1] = "Oak"
    shop["payments"].rows[122][2] = Decimal("9999.00")
    shop["page_views"].rows += shop["page_views"].rows[1000:1288]


def literal(cell: Cell, is_copy: bool) -> str:
    if isinstance(cell, bool):
        return str(cell) if is_copy else f"'{'Y' if cell else 'N'}'"
    if is_copy and isinstance(cell, datetime):
        cell = cell.replace(tzinfo=ZoneInfo("Europe/Berlin"))
    if is_copy and isinstance(cell, Decimal):
        cell = cell.quantize(Decimal("0.01"), ROUND_HALF_UP)
    return "NULL" if cell is None else "'" + str(cell).replace("'", "''") + "'"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", choices=["mysql", "postgresql"])
    is_copy = parser.parse_args().database == "postgresql"
    shop = make_shop(Random(1))
    if is_copy:
        plant_errors(shop)
        print("CREATE TABLE schema_migrations (version int); INSERT INTO schema_migrations VALUES (1);")
    else:
        print("SET NAMES utf8mb4;")
    for table in shop.values():
        audit = ", _loaded_at timestamptz DEFAULT now()" if is_copy else ""
        rows = ",\n".join(f"({', '.join(literal(cell, is_copy) for cell in row)})" for row in table.rows)
        print(f"CREATE TABLE {table.names[is_copy]} ({table.columns[is_copy]}{audit});")
        print(f"INSERT INTO {table.names[is_copy]} VALUES\n{rows};")


if __name__ == "__main__":
    main()
