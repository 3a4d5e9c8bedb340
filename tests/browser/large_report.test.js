// The report on tables that are far larger than its samples.
import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, gridRows, openTab, press, report, tableRows, useBrowser } from "./harness.js";
import { ORDERS, ORDERS_MATCH, SHOP, largeTables, suiteWith } from "./tables.js";

const open = useBrowser();
const large = report(["diff", "left.csv", "right.csv", "-k", "id", "--by", "shop"], largeTables());
const footer = (page) => page.locator(".grid-footer").textContent();
const keys = async (page) => (await gridRows(page)).map((row) => Number(row[1]));
const diffOf = (left, right, ...flags) =>
  report(["diff", "a.csv", "b.csv", ...flags], { "a.csv": left, "b.csv": right });

test("every column and cause has rows to show, though the samples have none of them", async () => {
  const page = await open(`${large}#/columns`);
  const price = page.locator("details", { hasText: "4,995 changed" });
  await press(price, "Show the rows");
  await eventually(async () => (await keys(page))[0], 10_001);
  assert.match(await footer(page), /^\d+ of 4,995 rows.*--export/);
  await page.goBack();
  await press(price.locator("li", { hasText: "sign" }), "Examples");
  await eventually(() => keys(page), [14_001, 14_002, 14_003]);
  assert.match(await footer(page), /^3 of 30 rows/);
});

test("the overview leads with the columns, and with a cause only if it fits most cells", async () => {
  const page = await open(large);
  const [price, name] = await tableRows(page, "Changed columns");
  assert.deepEqual([price[0], price[1], price[3]], ["price", "4,995", "none fits most cells"]);
  assert.match(name.join(), /^name,3,000,.*case/);
  assert.equal(await page.locator(".figure").nth(1).textContent(), "197 of 200");
});

test("a small slice that is wholly wrong comes first, and leads to its rows", async () => {
  const page = await open(large);
  assert.deepEqual((await tableRows(page, "Rows by value"))[0], ["tiny", "4", "0", "0", "0", "100%"]);
  await page.getByLabel("Order of the values").selectOption("Most rows first");
  assert.notEqual((await tableRows(page, "Rows by value"))[0][0], "tiny");
  await page.getByLabel("Order of the values").selectOption("Largest share first");
  await press(page, "tiny");
  await eventually(() => keys(page), [19_001, 19_002, 19_003]);
});

test("Back and a reload keep the view and its filters", async () => {
  const page = await open(large);
  await press(page, "name");
  await page.getByLabel("Search values").fill("  ID = 17 ");
  await eventually(() => keys(page), [17]);
  await page.reload();
  await eventually(() => keys(page), [17]);
  await openTab(page, "Data samples");
  await page.goBack();
  await eventually(() => page.getByLabel("Search values").inputValue(), "id = 17");
  await page.goBack();
  await page.getByRole("table", { name: "Changed columns" }).waitFor();
  await page.goForward();
  await page.getByLabel("Search values").fill("170 ");
  await eventually(async () => (await keys(page))[0], 170);
});

test("an unchanged column can be found, and no heading is cut", async () => {
  const page = await open(`${large}#/columns`);
  await page.getByLabel("Find a column").fill("c150");
  assert.equal((await tableRows(page, "Columns"))[0][0], "c150");
  await openTab(page, "Value differences");
  await eventually(async () => (await gridRows(page)).length > 0, true);
  const cut = (cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.textContent);
  assert.deepEqual(await page.getByRole("columnheader").evaluateAll(cut), []);
  await openTab(page, "Overview");
  assert.deepEqual(await page.locator(".overlap strong").evaluateAll(cut), []);
});

test("the counts are true under --only and a filter", async () => {
  let page = await open(report(["diff", ...ORDERS, "-k", "order_id", "--only", "removed"]));
  assert.match(await page.locator(".message").textContent(), /^There are 42 records that differ .*; 3 are flagged$/);
  page = await open(`${report(["diff", ...ORDERS, "-k", "order_id", "--where", "order_id < 1021"])}#/samples`);
  await page.getByText("the first 5 of 20 rows after the filter").waitFor();
  page = await open(`${diffOf("id,v\n1,a\n1,b\n2,c\n", "id,v\n1,x\n1,y\n", "-k", "id", "--only", "changed")}#/values`);
  await eventually(async () => (await gridRows(page)).length, 4);
  assert.match(await footer(page), /not listed: 1 other row\./);
});

test("a suite in error does not read as failed", async () => {
  const files = { ...SHOP, "suite.yaml": suiteWith([{ ...ORDERS_MATCH, dataset: "absent" }]) };
  const page = await open(report(["run", "suite.yaml", "--no-store"], files));
  assert.equal(await page.locator(".verdict").textContent(), "ERROR");
});

test("previews show neither a masked column under another name nor an ignored one", async () => {
  const sides = ["email", "mail"].map((name) => `id,${name},secret\n1,ann@example.com,hush\n`);
  const page = await open(`${diffOf(...sides, "-k", "id", "--mask", "email", "--ignore", "secret")}#/samples`);
  assert.deepEqual(await tableRows(page, "First rows of the right"), [["1", "***"]]);
  assert.doesNotMatch(await page.content(), /ann@example|hush/);
});

test("rows on one side are profiled, and histograms share an axis", async () => {
  const table = (start) => `v\n${Array.from({ length: 200 }, (_, row) => start + row).join("\n")}\n`;
  const page = await open(`${diffOf(table(0), table(1000), "--profile")}#/columns`);
  assert.deepEqual(await page.locator("figcaption").allTextContents(), ["200 removed rows", "200 added rows"]);
  assert.deepEqual(await page.locator(".axis").allTextContents(), ["01199", "01199"]);
  const starts = await page
    .locator(".histogram")
    .evaluateAll((all) => all.map((one) => one.firstChild.offsetLeft / one.offsetWidth));
  assert.deepEqual(
    starts.map((share) => Math.round(share * 10)),
    [0, 8],
  );
});

test("deleted characters are marked", async () => {
  const page = await open(`${diffOf("id,v\n1,colour\n", "id,v\n1,color\n", "-k", "id")}#/values`);
  await eventually(() => page.locator(".grid del").allTextContents(), ["u"]);
});
