import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import {
  eventually,
  folderWith,
  follow,
  gridHeadings,
  gridRows,
  openTab,
  overflowsSideways,
  report,
  tableRows,
  useBrowser,
} from "./harness.js";
import { ORDERS, ORDERS_MATCH, SHOP, suiteWith } from "./tables.js";

const open = useBrowser();
const orders = report(["diff", ...ORDERS, "-k", "order_id", "--profile", "--by", "region"]);

test("the overview gives the verdict, the counts and both sides", async () => {
  const page = await open(orders);
  assert.deepEqual(await page.locator(".figure").allTextContents(), ["Not matching", "4 of 7", "360 of 402"]);
  assert.match(await page.locator(".message").textContent(), /^There are 42 records that differ between /);
  assert.deepEqual(await tableRows(page, "The two sides"), [
    ["Location", ...ORDERS],
    ["Key", "order_id", "order_id"],
    ["Columns", "7", "7"],
    ["Rows", "400", "399"],
    ["Rows whose key occurs once", "400", "399"],
    ["Duplicate keys", "0", "0"],
  ]);
  assert.equal((await tableRows(page, "Rows by value"))[0][0], "IN");
  await page.getByRole("button", { name: "3 removed" }).click();
  await eventually(async () => (await gridRows(page)).map((row) => row[1]), ["1013", "1338", "1361"]);
});

test("the column differences explain each column, and lead to its rows", async () => {
  const page = await open(`${orders}#/columns`);
  assert.deepEqual((await tableRows(page, "Columns"))[5], [
    "price",
    "number",
    "price",
    "decimal(12,3)",
    "96.98%",
    "385",
    "12",
  ]);
  const price = page.locator("details", { hasText: "rounded to 2 places" });
  assert.equal(await price.locator("code").textContent(), "--tolerance price=0.005");
  assert.match(await price.textContent(), /25\.201 → 25\.200/);
  assert.equal(await price.getByRole("img", { name: /histogram/ }).count(), 3);
  await price.getByRole("button", { name: "Show the rows" }).click();
  await eventually(async () => (await gridRows(page)).length, 12);
  await openTab(page, "Column differences");
  await page.getByRole("button", { name: "price ordered_at" }).click();
  await eventually(async () => (await gridRows(page)).length, 1);
});

test("the value differences highlight the changed characters of the right cell", async () => {
  const page = await open(`${orders}#/values`);
  await page.getByLabel("Changed columns only").check();
  await eventually(
    () => gridHeadings(page),
    [
      ["Row Status", "Row Identifier", "customer", "price", "ordered_at"],
      ["", "order_id", "Left", "Right", "Left", "Right", "Left", "Right"],
    ],
  );
  await page.getByLabel("Search values").fill("238.644");
  assert.deepEqual(await gridHeadings(page).then(([names]) => names.slice(2)), ["price"]);
  assert.deepEqual(await gridRows(page), [["changed", "1052", "238.644", "238.640"]]);
  assert.deepEqual(await page.locator(".differs").allTextContents(), ["238.640"]);
  assert.deepEqual(await page.locator(".grid mark").allTextContents(), ["0"]);

  await page.getByLabel("Search values").fill("");
  await page.getByRole("button", { name: "added 2" }).click();
  assert.deepEqual((await gridRows(page))[0].slice(0, 4), ["added", "1401", "missing", "Jonas Novak"]);
  await page.getByLabel("Changed column", { exact: true }).selectOption("price (12)");
  assert.ok(await page.getByText("No sample row fits these filters.").isVisible());
});

test("the data samples keep each side's digits, and the arrow keys reach them", async () => {
  const page = await open(orders);
  await page.getByRole("tab", { name: "Overview" }).press("ArrowLeft");
  assert.equal((await tableRows(page, "First rows of the left"))[0][5], "34.83");
  assert.equal((await tableRows(page, "First rows of the right"))[0][5], "34.830");
  await page.reload();
  assert.ok(await page.getByRole("tabpanel", { name: "Data samples", exact: true }).isVisible());
});

test("every view fits a phone, and the theme follows the system until it is switched", async () => {
  const page = await open(orders, { width: 375, colorScheme: "dark" });
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    assert.equal(await overflowsSideways(page), false, await tab.textContent());
  }
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await background(), "rgb(15, 18, 23)");
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  assert.equal(await background(), "rgb(246, 247, 249)");
});

test("equal tables match, and a relaxation is stated", async () => {
  const files = { "a.csv": "id,x\n1,1.00\n", "b.csv": "id,x\n1,1.01\n" };
  const page = await open(report(["diff", "a.csv", "b.csv", "-k", "id", "--tolerance", "0.1"], files));
  assert.deepEqual(await page.locator(".figure").allTextContents(), ["Matching", "2 of 2", "1 of 1"]);
  assert.match(await page.getByRole("region", { name: "Relaxations and notes" }).textContent(), /--tolerance/);
  await openTab(page, "Value differences");
  assert.ok(await page.getByText("No row differs.").isVisible());
});

test("renamed and one-sided columns stand side by side", async () => {
  const files = { "a.csv": "id,old,x\n1,a,1\n", "b.csv": "y,new,id\n2,b,1\n" };
  const page = await open(`${report(["diff", "a.csv", "b.csv", "-k", "id", "--rename", "x=y"], files)}#/columns`);
  assert.deepEqual(
    (await tableRows(page, "Columns")).map((row) => [row[0], row[2], row[4]]),
    [
      ["id", "id", "key"],
      ["old", "missing", "left only"],
      ["x", "y", "0%"],
      ["missing", "new", "right only"],
    ],
  );
});

test("a suite's report lists every result and opens each", async () => {
  const orphans = {
    name: "orphans",
    type: "exists_in",
    datasource: "backup",
    dataset: "orders",
    field: "id",
    compare_datasource: "shop",
    compare_dataset: "orders",
    compare_field: "id",
  };
  const enough = {
    name: "enough",
    type: "row_count",
    datasource: "shop",
    dataset: "orders",
    condition: "gt",
    threshold: 1,
  };
  const broken = { ...ORDERS_MATCH, name: "broken", dataset: "absent" };
  const files = { ...SHOP, "suite.yaml": suiteWith([ORDERS_MATCH, orphans, enough, broken]) };
  const page = await open(report(["run", "suite.yaml", "--no-store"], files));
  assert.deepEqual(
    (await tableRows(page, "Results")).map((row) => row[1]),
    ["fail", "fail", "pass", "error"],
  );

  await follow(page, "orders_match");
  assert.match(
    await page.locator(".message").textContent(),
    /^There is 1 record that differs between orders .* in backup$/,
  );
  await openTab(page, "Value differences");
  await eventually(() => gridRows(page), [["added", "4", "missing", "Dee", "missing", "40.00"]]);
  await page.goBack();
  await page.goBack();
  await follow(page, "orphans");
  await eventually(async () => (await tableRows(page, "Example rows")).map((row) => row[0]), ["4"]);
  await page.getByRole("link", { name: "All results" }).click();
  await follow(page, "broken");
  assert.match(await page.locator(".message").textContent(), /absent/);
});

test("the viewer works in a notebook's sandboxed frame", async () => {
  const escaped = readFileSync(new URL(orders), "utf8").replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const folder = folderWith({
    "notebook.html": `<iframe sandbox="allow-scripts allow-downloads" width="1200" height="640" srcdoc="${escaped}"></iframe>`,
  });
  const frame = (await open(pathToFileURL(join(folder, "notebook.html")).href)).frameLocator("iframe");
  await openTab(frame, "Value differences");
  await eventually(async () => (await gridRows(frame)).length > 5, true);
});
