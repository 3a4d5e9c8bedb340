import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { difference, grouped } from "../../web/viewer/exact_numbers.js";
import {
  eventually,
  folderWith,
  follow,
  openTab,
  overflowsSideways,
  report,
  tableRows,
  useBrowser,
} from "./harness.js";
import { ORDERS_MATCH, SHOP, jsonLines, suiteWith } from "./tables.js";

const open = useBrowser();

const MARKUP = "<img src=x onerror=alert(1)>";
const IN_SHOP = { datasource: "shop", dataset: "orders" };

const csv = (header, rows, line) => [header, ...Array.from({ length: rows }, (_, row) => line(row + 1)), ""].join("\n");
const diffOf = (name, more) => ({ ...ORDERS_MATCH, name, dataset: name, compare_dataset: name, ...more });
const run = (files, flags = ["--no-store"]) => report(["run", "suite.yaml", ...flags], files);
const region = (page, name) => page.getByRole("region", { name, exact: true });
const record = (page, name) => page.getByRole("article").filter({ has: page.getByRole("link", { name, exact: true }) });

/** Returns the terms of the lists in an element, each with its text as it is shown. */
async function terms(element) {
  const read = (terms) =>
    terms.map((term) => [term.textContent, term.nextSibling.innerText.replace(/\s+/g, " ").trim()]);
  return Object.fromEntries(await element.locator("dt").evaluateAll(read));
}

const ACCEPTED = { status: "added", key: { id: "3" }, right: { n: "3" }, reason: "A test", expires: "2999-01-31" };
const MIGRATION = {
  "shop/orders.csv": csv("id,amount", 30, (id) => `${id},${id <= 12 ? -id : id}`),
  "backup/orders.csv": csv("id,amount", 45, (id) => `${id},${id}`),
  "shop/prices.csv": csv("id,price,loaded", 5, (id) => `${id},${id}.25,today`),
  "backup/prices.csv": csv("id,price", 5, (id) => `${id},${id}.251`),
  "shop/refunds.csv": csv("id,n", 2, (id) => `${id},${id}`),
  "backup/refunds.csv": csv("id,n", 3, (id) => `${id},${id}`),
  "shop/log.csv": "event\na\nb\na\n",
  "backup/log.csv": "event\na\nb\n",
  "backup/forgotten.csv": "id\n1\n",
  "accepted.jsonl": `${JSON.stringify(ACCEPTED)}\n`,
  "suite.yaml": suiteWith([
    diffOf("orders"),
    diffOf("prices", {
      description: "Prices keep their cents.",
      reasons: { price: "Cents only" },
      tolerance: { price: 0.005 },
      ignore: ["loaded"],
    }),
    diffOf("refunds", { accepted: "accepted.jsonl" }),
    diffOf("log", { key: undefined }),
    { name: "filled", type: "not_empty", ...IN_SHOP, dimensions: ["id", "amount"] },
  ]),
};
const migration = run(MIGRATION);

test("the report says which run it is, what it covers and what qualifies its verdict", async () => {
  const page = await open(migration);
  const suite = JSON.parse(await page.locator("#tieout-data").textContent()).result;
  assert.equal(await page.locator(".verdict").textContent(), "FAILED");
  assert.deepEqual(await page.getByRole("heading", { level: 2 }).allTextContents(), [
    "Warnings",
    "Datasources",
    "Since the last run",
    "Results",
    "Coverage",
    "Control totals",
    "Checks",
    "Sign-off",
  ]);
  const summary = await terms(page.locator(".document > header"));
  assert.equal(summary.Results, "5 passed, 1 failed, 0 errors");
  assert.match(summary["Subject to"], /^1 warning, rules in \d results?, 1 accepted row$/);
  assert.match(summary.Coverage, /^Incomplete: 1 table without a check/);
  assert.ok(summary.Run.startsWith(suite.started_at.replace("T", " ").replace("Z", " UTC")));
  assert.ok(summary.Run.endsWith(`tieout ${suite.version}`));
  assert.match(summary["Suite SHA-256"], /^[0-9a-f]{64}$/);
  assert.match(await region(page, "Warnings").textContent(), /log.*distinct: false/);
  assert.deepEqual(
    (await tableRows(page, "Datasources")).map(([name, type]) => `${name} ${type}`),
    ["shop files", "backup files"],
  );
  assert.deepEqual((await tableRows(page, "Left out"))[0], ["Tables without a check", "backup", "forgotten"]);
  assert.deepEqual((await tableRows(page, "Control totals"))[0].slice(2), ["30", "45", "−15", "differs"]);
  assert.match(await region(page, "Sign-off").textContent(), /FAILED.*NameRoleDateSignature/);
});

test("every check says what it compared, under which rules, and what failed", async () => {
  const page = await open(migration);
  const orders = await terms(record(page, "orders"));
  assert.match(orders.Target, /^orders in shop · 30 rows/);
  assert.match(orders.Reference, /^orders in backup · 45 rows/);
  assert.equal(orders.Rows, "Paired by id: 18 equal, 12 changed, 15 only in the reference");
  assert.match(orders.Outcome, /^There are 27 records that differ/);
  assert.match(orders.Changed, /^amount in 12 rows/);
  assert.match(orders.Samples, / 1 ?: amount -1 ≠ 1 .* 10 ?: amount -10 ≠ 10 and 2 more Only in the reference/);
  assert.match(orders.Samples, /by id: 31, 32, .*, 40, and 5 more$/);

  const prices = await terms(record(page, "prices"));
  assert.match(await record(page, "prices").textContent(), /Prices keep their cents\./);
  assert.equal(prices.Columns, "2 compared: id, price Not compared: loaded");
  assert.match(prices.Rules, /tolerance.*0\.005.* 5 cells.* Cents only/);
  assert.deepEqual(await tableRows(record(page, "refunds"), "Accepted"), [
    ["A test", "2999-01-31", "1", "Only in the reference, by id: 3"],
  ]);
  assert.match(await record(page, "log").locator(".warning").textContent(), /distinct: false/);
  assert.equal(await record(page, "filled_id_not_empty").getByRole("heading").textContent(), "5–6. filled");
});

test("a result's page names its datasources, and shows its warnings, rules and hints", async () => {
  const page = await open(migration);
  await follow(page, "log");
  assert.match(await page.locator(".heading:has(.back)").textContent(), /log in shop → log in backup/);
  assert.match(await page.locator(".warning").textContent(), /distinct: false/);
  await page.goto(`${migration}#/2`);
  assert.match(await region(page, "Rules").textContent(), /tolerance/);
  await page.goto(`${migration}#/1`);
  await openTab(page, "Column differences");
  assert.match(await page.locator(".advice code").textContent(), /^[a-z_]+: /);
});

test("a suite in error says so, and a selection claims no coverage", async () => {
  const files = { ...SHOP, "suite.yaml": suiteWith([{ ...ORDERS_MATCH, dataset: "absent" }, diffOf("orders")]) };
  const page = await open(run(files, ["--no-store", "--select", "orders_match"]));
  assert.equal(await page.locator(".verdict").textContent(), "ERROR");
  assert.match((await terms(record(page, "orders_match"))).Outcome, /absent/);
  assert.match(await region(page, "Coverage").textContent(), /Not assessed/);
});

test("the report lists what changed since the last run", async () => {
  const store = ["--store", join(folderWith({}), "history.db")];
  const page = await open(run(MIGRATION, store));
  assert.match(await region(page, "Since the last run").textContent(), /no earlier run/);
  await open(run({ ...MIGRATION, "shop/orders.csv": MIGRATION["backup/orders.csv"] }, store));
  assert.equal(await page.locator(".verdict").textContent(), "PASSED");
  assert.match(await region(page, "Since the last run").textContent(), /UTC: 1 fixed, 5 the same\./);
  assert.deepEqual(await tableRows(page, "Changes"), [["1", "orders", "fixed", "fail 27", "pass 0"]]);
});

test("a filter outlasts a visit to a result, and never reaches the paper", async () => {
  const page = await open(migration, { colorScheme: "dark" });
  const shown = async () => [(await tableRows(page, "Results")).length, await page.getByRole("article").count()];
  await page.getByLabel("Hide passed").check();
  await follow(page, "orders");
  await follow(page, "All results");
  await eventually(shown, [1, 1]);

  await page.emulateMedia({ media: "print" });
  await eventually(shown, [6, 5]);
  assert.equal(await page.locator("button:visible, input:visible").count(), 0);
  const colours = () => [getComputedStyle(document.body).color, getComputedStyle(document.body).backgroundColor];
  assert.deepEqual(await page.evaluate(colours), ["rgb(0, 0, 0)", "rgb(255, 255, 255)"]);
  await page.emulateMedia({ media: null });
  await eventually(shown, [1, 1]);

  await page.evaluate(() => addEventListener("beforeprint", () => (window.printed = document.body.innerText)));
  await page.pdf();
  assert.match(await page.evaluate(() => window.printed), /Prices keep their cents/);
  await eventually(shown, [1, 1]);
});

test("of 5,000 results the screen draws a few, and the paper all", async () => {
  const check = { name: "each", type: "row_count", ...IN_SHOP, dimensions: ["id"], condition: "gt" };
  const page = await open(
    run({ ...SHOP, "shop/orders.csv": csv("id", 5000, String), "suite.yaml": suiteWith([check]) }),
  );
  const rows = () => page.locator(".results tbody tr").count();
  assert.equal(await rows(), 200);
  assert.ok((await page.locator("#root *").count()) < 5000);
  await page.getByLabel("Find a result").fill("id_4999");
  await eventually(rows, 1);
  await page.emulateMedia({ media: "print" });
  await eventually(rows, 5000);
  assert.equal(await page.locator(".more").count(), 0);
});

test("markup stays text, and long text stays within the paper and a phone", async () => {
  const text = `${MARKUP}\u202e"\\${"w".repeat(150)}`;
  const checks = [
    { ...ORDERS_MATCH, name: text, description: text, accepted: "accepted.jsonl" },
    { ...ORDERS_MATCH, name: "keyless", key: undefined, ignore: [text] },
    { name: "last", type: "max", ...IN_SHOP, measure: "id", condition: "eq", threshold: text },
  ];
  const accepted = { status: "added", key: { id: "b" }, right: { [text]: "x" }, reason: text };
  const url = run({
    "shop/orders.jsonl": jsonLines(["id", text], [[text, text]]),
    "backup/orders.jsonl": jsonLines(
      ["id", text],
      [
        [text, "x"],
        ["b", "x"],
      ],
    ),
    [`backup/${MARKUP}.csv`]: "id\n1\n",
    "accepted.jsonl": `${JSON.stringify(accepted)}\n`,
    "suite.yaml": JSON.stringify({ ...JSON.parse(suiteWith(checks)), name: `"\\${MARKUP}` }),
  });
  const page = await open(url, { width: 375 });
  assert.equal(await overflowsSideways(page), false);
  // This is the width of A4 within its margins.
  await page.setViewportSize({ width: 672, height: 800 });
  await page.emulateMedia({ media: "print" });
  assert.equal(await overflowsSideways(page), false);
  assert.equal(await page.locator("h1").textContent(), `"\\${MARKUP}`);
  assert.ok((await tableRows(page, "Accepted"))[0][0].startsWith(`${MARKUP}‹U+202E›`));
  assert.ok((await region(page, "Coverage").textContent()).includes(MARKUP));
  assert.equal(await page.locator("img, #root script").count(), 0);
  assert.doesNotMatch(await page.locator("#root").innerHTML(), /[\p{Cc}\p{Cf}]/u);
  const footer = () => {
    document.body.style.content = "var(--page-footer)";
    return getComputedStyle(document.body).content;
  };
  assert.ok(JSON.parse(await page.evaluate(footer)).startsWith(`"\\${MARKUP} · FAILED · `));
});

test("control totals are subtracted exactly", () => {
  assert.equal(difference("90071992547409931.10", "90071992547409931.095"), "+0.005");
  assert.equal(difference("-0.5", "1000"), "−1,000.5");
  assert.equal(difference("1.50", "1.5"), "0");
  assert.equal(difference("2024-01-01", "1"), null);
  assert.equal(difference(null, "1"), null);
  assert.deepEqual(["-1234567.12345", "00123", "1e10"].map(grouped), ["-1,234,567.12345", "00123", "1e10"]);
});
