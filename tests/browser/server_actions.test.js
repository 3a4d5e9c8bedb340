import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";

import {
  downloaded,
  eventually,
  folderWith,
  follow,
  gridRows,
  jsonResult,
  openTab,
  overflowsSideways,
  press,
  serve,
  tableRows,
  useBrowser,
} from "./harness.js";
import { accept, linesOf, runNow, tick, tickAll } from "./steps.js";
import { ORDERS_MATCH, suiteWith } from "./tables.js";

const open = useBrowser();
const MARKUP = "<img src=x onerror=alert(1)>";
const SAVE = "Save with the check";

const shop = (left, right, check = ORDERS_MATCH) => ({
  "shop/orders.csv": left,
  "backup/orders.csv": right,
  "suite.yaml": suiteWith([check]),
});
const FILES = shop("id,amount\n1,10\n2,20\n3,30\n", "id,amount\n1,10\n2,21\n4,40\n");

/** Runs the check whose page is open, and goes to the rows that it flags. */
async function runToRows(page, anomaly = 0) {
  assert.equal(await runNow(page), "fail");
  await page.getByRole("link", { name: "Open the anomaly" }).nth(anomaly).click();
  await openTab(page, "Value differences");
}

async function openRows(context, files, options) {
  const page = await open(await serve(context, files), options);
  await follow(page, "orders_match");
  await runToRows(page);
  return page;
}

/** Collects the requests whose address matches, until the test ends. */
function requestsTo(context, page, method, pattern) {
  const requests = [];
  const listener = (request) => request.method() === method && pattern.test(request.url()) && requests.push(request);
  page.on("request", listener);
  context.after(() => page.off("request", listener));
  return requests;
}

/** Holds back the matching requests until the returned function is called. */
async function holdBack(context, page, pattern) {
  const { promise, resolve } = Promise.withResolvers();
  await page.route(pattern, (route) => promise.then(() => route.continue()));
  context.after(() => page.unroute(pattern));
  return resolve;
}

test("saved rows pass from the next run, and the check lists them until they are removed", async (context) => {
  const page = await openRows(context, FILES, { width: 375 });
  await tick(page, 0);
  await accept(page, { reason: MARKUP, expires: "2999-01-31" }, SAVE);
  await tick(page, 2);
  await accept(page, {}, SAVE);
  await page.getByText("2 rows saved with the check").waitFor();

  await follow(page, "Open the check");
  await eventually(
    () => tableRows(page, "Accepted rows"),
    [
      ["changed", "id 2amount 20 → 21", MARKUP, "2999-01-31", "Remove"],
      ["added", "id 4amount 40", "no reason given", "", "Remove"],
    ],
  );
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await overflowsSideways(page), false);
  const { text } = await downloaded(page, "Download as file");
  const args = ["diff", "shop/orders.csv", "backup/orders.csv", "-k", "id", "--accepted", "ok.jsonl"];
  assert.deepEqual(
    jsonResult(args, { ...FILES, "ok.jsonl": text }).samples.map(({ key }) => key.id),
    ["3"],
  );

  await runToRows(page);
  await eventually(async () => (await gridRows(page)).map((row) => row[1]), ["3"]);
  await tickAll(page);
  await accept(page, {}, SAVE);
  await openTab(page, "Accepted rows");
  assert.equal((await tableRows(page, "Accepted rows"))[0][2], MARKUP);
  await follow(page, "Open the check");
  assert.equal(await runNow(page), "pass");

  await page.goBack();
  const deletions = requestsTo(context, page, "DELETE", /accepted-rows/);
  await page.getByRole("button", { name: "Remove", exact: true }).first().dblclick({ delay: 150 });
  await eventually(async () => (await tableRows(page, "Accepted rows")).length, 2);
  await runToRows(page);
  await eventually(async () => (await gridRows(page)).map((row) => row[1]), ["2"]);
  assert.equal(deletions.length, 1);
});

test("a double click saves once, and a refusal leaves the rows ticked", async (context) => {
  const page = await openRows(context, FILES);
  const posts = requestsTo(context, page, "POST", /accepted-rows/);
  await tickAll(page);
  await page.getByRole("button", { name: "Accept 3 rows…" }).dblclick();
  await page.getByLabel("Reason").fill("x".repeat(300_000));
  await press(page, SAVE);
  await page.locator("dialog [role=alert] .message").waitFor();
  assert.equal(await page.locator("[role=row][aria-selected=true]").count(), 3);

  await page.getByLabel("Reason").fill("short");
  await page.getByRole("button", { name: SAVE }).dblclick();
  await page.getByText("3 rows saved with the check").waitFor();
  assert.equal(posts.length, 2);
  assert.equal(await page.getByRole("dialog").count(), 0);
});

test("a large selection is saved in parts, and listed in pages", async (context) => {
  const rows = Array.from({ length: 40 }, (_, id) => `${id},${"é".repeat(3000)}\n`.repeat(3));
  const page = await openRows(context, shop(`id,text\n${rows.join("")}99,x\n`, "id,text\n99,x\n"));
  const posts = requestsTo(context, page, "POST", /accepted-rows/);
  await tickAll(page);
  await accept(page, {}, SAVE);
  assert.ok(posts.length > 2);
  await follow(page, "Open the check");
  await follow(page, "Next");
  await page.getByText("Page 2 of 3; 120 in all").waitFor();
  assert.equal(linesOf((await downloaded(page, "Download as file")).text).length, 120);
  assert.equal(await runNow(page), "pass");
});

test("copies of a row can be saved one at a time, from one anomaly or from several", async (context) => {
  const page = await openRows(context, shop("id,x\n1,a\n2,b\n2,b\n2,b\n", "id,x\n1,a\n"));
  for (const row of [0, 1]) {
    await tick(page, row);
    await accept(page, { reason: `copy ${row}` }, SAVE);
  }
  // The server's times are whole seconds, and they tell the page which rows a run knew.
  await page.waitForTimeout(1000);
  await follow(page, "Open the check");
  await runToRows(page);
  await tickAll(page);
  await accept(page, { reason: "copy 2" }, SAVE);
  await follow(page, "Open the check");
  await eventually(
    async () => (await tableRows(page, "Accepted rows")).map((row) => row[2]).sort(),
    ["copy 0", "copy 1", "copy 2"],
  );
  assert.equal(await runNow(page), "pass");
});

test("a check of several tables gives a file for each", async (context) => {
  const files = {
    ...shop("id,x\n1,a\n", "id,x\n1,b\n", { ...ORDERS_MATCH, dataset: "*", compare_dataset: undefined }),
    "shop/items.csv": "id,x\n7,a\n",
    "backup/items.csv": "id,x\n7,b\n",
  };
  const page = await open(await serve(context, files));
  await follow(page, "orders_match");
  for (let round = 0; round < 2; round++) {
    await runToRows(page);
    await tickAll(page);
    await accept(page, {}, SAVE);
    await follow(page, "Open the check");
  }
  await press(page, "Download as file");
  const { name, text } = await downloaded(page, "orders_match_items");
  assert.deepEqual([name, linesOf(text).map(({ key }) => key.id)], ["orders_match_items.jsonl", ["7"]]);
});

test("the repair script of a database table makes it equal to the other side", async (context) => {
  const path = join(folderWith({}), "shop.sqlite");
  const database = new DatabaseSync(path);
  context.after(() => database.close());
  database.exec("CREATE TABLE orders(id INTEGER, amount INTEGER); INSERT INTO orders VALUES (1, 10), (2, 20), (3, 30)");
  const suite = suiteWith([{ ...ORDERS_MATCH, datasource: "db" }], [{ name: "db", type: "sqlite", path }]);
  const page = await openRows(context, { ...FILES, "suite.yaml": suite });
  const requests = requestsTo(context, page, "GET", /\/repair/);
  const release = await holdBack(context, page, /\/repair/);
  await press(page, "Repair script");
  await page.getByText("tieout never runs it").waitFor();
  await page.getByRole("button", { name: "Download repair.sql" }).dblclick();
  await page.getByText("Comparing the tables…").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), release()]);
  assert.equal(download.suggestedFilename(), "repair.sql");
  assert.deepEqual(
    requests.map((request) => new URL(request.url()).search),
    ["?sql_fixes=left"],
  );

  database.exec(readFileSync(await download.path(), "utf8"));
  await press(page, "Close");
  await follow(page, "Open the check");
  assert.equal(await runNow(page), "pass");
});

test("the repair dialog shows a refusal, and then takes a side, a dialect and a table", async (context) => {
  const page = await openRows(context, FILES, { width: 375 });
  await press(page, "Repair script");
  await press(page, "Download repair.sql");
  const refusal = page.locator("dialog :is([role=alert] .message, .problem:not(:empty))").first();
  assert.match(await refusal.textContent(), /dialect/);

  await page.getByLabel("Side to fix").selectOption("right");
  await page.getByLabel("Dialect").selectOption("mysql");
  await page.getByLabel("Table name").fill("a&b");
  const { text } = await downloaded(page, "Download repair.sql");
  assert.match(text, /UPDATE `a&b`\s+SET `amount` = '?20/);
  assert.equal(await refusal.count(), 0);
  assert.equal(await overflowsSideways(page), false);
});
