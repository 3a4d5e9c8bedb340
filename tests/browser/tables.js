// Inputs for the browser tests.
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

import { ROOT, folderWith } from "./harness.js";

export const ORDERS = ["orders_old.csv", "orders_new.parquet"].map((name) => join(ROOT, "examples", name));

/**
 * Returns JSON Lines, which keep NULL apart from empty text. It builds the text itself, because an object would reorder
 * the names.
 */
export function jsonLines(names, rows) {
  const line = (row) => names.map((name, index) => `${JSON.stringify(name)}:${JSON.stringify(row[index])}`).join(",");
  return rows.map((row) => `{${line(row)}}\n`).join("");
}

/**
 * Returns left.csv and right.csv, with the key `id`. Each row differs in one column: c1 for row 1, and so on in turn.
 */
export function wideTables(rows, columns) {
  const names = Array.from({ length: columns - 1 }, (_, index) => `c${index + 1}`);
  const side = (isRight) => {
    const lines = Array.from({ length: rows }, (_, row) => {
      const value = (column) =>
        (((row + 1) * (column + 7) * 7919) % 100_000) + Number(isRight && row % names.length === column);
      return [row + 1, ...names.map((_, column) => value(column))];
    });
    return [["id", ...names], ...lines].map((line) => `${line.join(",")}\n`).join("");
  };
  return { "left.csv": side(false), "right.csv": side(true) };
}

/**
 * Returns left.csv and right.csv, of 20,000 rows and 200 columns. `name` differs up to id 3,000, and `price` in 4,995
 * ids above 10,000. The four rows of the shop "tiny" all differ, in `c5`.
 */
export function largeTables() {
  const others = Array.from({ length: 196 }, (_, index) => `c${index + 5}`);
  const line = (id, isRight) => {
    const isTiny = id > 19_000 && id <= 19_004;
    let price = 100 + (id % 89);
    if (isRight && id > 10_000 && id <= 14_995) price = id > 14_000 && id <= 14_030 ? -price : price + 1 + (id % 7);
    const name = isRight && id <= 3000 ? `NAME ${id}` : `name ${id}`;
    const rest = others.map((_, column) => ((id * (column + 3)) % 997) + Number(isRight && isTiny && column === 0));
    return [id, name, price, isTiny ? "tiny" : `shop ${id % 30}`, ...rest].join(",");
  };
  const side = (isRight) =>
    [
      ["id", "name", "price", "shop", ...others],
      ...Array.from({ length: 20_000 }, (_, row) => line(row + 1, isRight)),
      "",
    ].join("\n");
  return { "left.csv": side(false), "right.csv": side(true) };
}

export const SHOP = {
  "shop/orders.csv": "id,customer,amount\n1,Ann,10.00\n2,Bob,20.00\n3,Cy,\n",
  "backup/orders.csv": "id,customer,amount\n1,Ann,10.00\n2,Bob,20.00\n3,Cy,\n4,Dee,40.00\n",
};

export function suiteWith(checks, otherDatasources = []) {
  const datasources = ["shop", "backup"].map((name) => ({ name, type: "files", path: name }));
  return JSON.stringify({ version: 1, datasources: [...datasources, ...otherDatasources], checks }, null, 2);
}

export const ORDERS_MATCH = {
  name: "orders_match",
  type: "data_diff",
  datasource: "shop",
  dataset: "orders",
  compare_datasource: "backup",
  compare_dataset: "orders",
  key: ["id"],
};

/** Returns the path of a SQLite database whose view `endless` never gives a row and never ends. */
export function endlessDatabase() {
  const path = join(folderWith({}), "endless.sqlite");
  const database = new DatabaseSync(path);
  database.exec(`CREATE VIEW endless AS
    WITH RECURSIVE numbers(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM numbers) SELECT id FROM numbers WHERE id < 0`);
  database.close();
  return path;
}
