import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { shiftPoint } from "../../web/app/decimal.js";
import {
  ROOT,
  eventually,
  follow,
  gridRows,
  openTab,
  overflowsSideways,
  press,
  serve,
  tableRows,
  useBrowser,
} from "./harness.js";
import { fillNewCheck, pageStatus, runNow } from "./steps.js";
import { ORDERS_MATCH, SHOP, endlessDatabase, suiteWith } from "./tables.js";

const open = useBrowser();
const FILES = { ...SHOP, "suite.yaml": suiteWith([ORDERS_MATCH]) };
const MARKUP = "<img src=x onerror=alert(1)>";

test("create, run, see the anomaly, edit diff_change_types, pass", async (context) => {
  const page = await open(await serve(context, FILES));
  await fillNewCheck(page);
  assert.doesNotMatch(page.url(), /token/);
  await page.getByLabel("Description").fill(MARKUP);
  await press(page, "Create check");
  await page.getByRole("link", { name: "Edit" }).waitFor();
  assert.ok((await page.locator(".heading").textContent()).includes(MARKUP));
  assert.equal(await runNow(page), "fail");

  await follow(page, "Open the anomaly");
  assert.match(
    await page.locator("[role=tabpanel] .message").textContent(),
    /^There is 1 record that differs between orders \(4 records\)/,
  );
  await openTab(page, "Value differences");
  await eventually(() => gridRows(page), [["added", "4", "missing", "Dee", "missing", "40.00"]]);
  await press(page, "Acknowledge");
  await eventually(() => pageStatus(page), "Acknowledged");

  await follow(page, "Open the check");
  await follow(page, "Edit");
  const status = (name) => page.getByRole("checkbox", { name });
  for (const name of [/^added/, /^removed/, /^changed/]) await status(name).uncheck();
  await press(page, "Save");
  await page.locator("[aria-invalid]", { has: status(/^added/) }).waitFor();
  for (const name of [/^removed/, /^changed/]) await status(name).check();
  await press(page, "Save");
  assert.equal(await runNow(page), "pass");

  await follow(page, "Checks");
  await page.getByRole("img", { name: "Oldest run first: fail at 1; pass at 0" }).waitFor();
  assert.equal(await page.locator("img").count(), 0);
});

test("the form keeps what it was given, and a check can be disabled and deleted", async (context) => {
  const page = await open(await serve(context, FILES), { width: 375 });
  await fillNewCheck(page);
  const typed = { "Numbers may differ by": "7", "Times may differ by": "2", Filter: "id < 3" };
  for (const [label, text] of Object.entries(typed)) await page.getByLabel(label).fill(text);
  await page.getByLabel("Kind of numeric tolerance").selectOption("percent");
  await page.getByLabel("Unit of time").selectOption({ label: "seconds" });
  await page.getByLabel("Passthrough: customer").check();
  assert.equal(await overflowsSideways(page), false);
  await press(page, "Create check");

  await follow(page, "Edit");
  const expected = { ...typed, "Kind of numeric tolerance": "percent", "Unit of time": "1000" };
  for (const [label, text] of Object.entries(expected)) assert.equal(await page.getByLabel(label).inputValue(), text);
  assert.ok(await page.getByLabel("Passthrough: customer").isChecked());
  await follow(page, "Cancel");

  await page.getByRole("switch").click();
  await eventually(() => page.getByRole("button", { name: "Run now" }).isDisabled(), true);
  await press(page, "Delete");
  await press(page, "Delete the check");
  await eventually(async () => (await tableRows(page, "Checks")).length, 1);
  assert.equal(await overflowsSideways(page), false);
});

test("the token is asked for, a suite's check is read-only, and its anomaly can be resolved", async (context) => {
  const token = "a-token-for-the-browser-tests";
  const page = await open(await serve(context, FILES, { TIEOUT_TOKEN: token }));
  await page.getByLabel("Token").fill("wrong");
  await press(page, "Continue");
  await page.getByText("The server did not accept that token.").waitFor();
  await page.getByLabel("Token").fill(token);
  await press(page, "Continue");

  assert.ok(await page.getByRole("switch").isDisabled());
  await follow(page, "orders_match");
  await page.getByText("from the suite file").waitFor();
  assert.equal(await page.getByRole("link", { name: "Edit" }).count(), 0);
  assert.equal(await runNow(page), "fail");
  await follow(page, "Anomalies");
  await press(page, "Resolve");
  await page.getByText("There are no active anomalies.").waitFor();
  await follow(page, "Resolved");
  await eventually(async () => (await tableRows(page, "Anomalies")).map((row) => row[0]), ["Resolved"]);
});

test("a run shows its progress, and can be cancelled", async (context) => {
  const endless = { ...ORDERS_MATCH, datasource: "db", dataset: "endless" };
  const files = {
    ...SHOP,
    "suite.yaml": suiteWith([endless], [{ name: "db", type: "sqlite", path: endlessDatabase() }]),
  };
  const page = await open(await serve(context, files));
  await press(page, "Run all");
  await page.getByRole("progressbar").waitFor();
  await eventually(() => page.locator(".progress strong").textContent(), "orders_match");
  await press(page, "Cancel");
  await eventually(() => pageStatus(page), "aborted");
  await follow(page, "Runs");
  await eventually(async () => (await tableRows(page, "Runs")).map((row) => row[0]), ["aborted"]);
});

test("the pages use the styles that the report holds, in its order", () => {
  const linked = readFileSync(join(ROOT, "web/app/index.html"), "utf8").match(/(?<=\/viewer\/)\w+\.css/g);
  assert.deepEqual(
    linked,
    readdirSync(join(ROOT, "web/viewer"))
      .filter((name) => name.endsWith(".css"))
      .sort(),
  );
});

test("a percentage keeps its digits", () => {
  const cases = [
    ["7", -2, "0.07"],
    ["0.07", 2, "7"],
    ["1e-7", 2, "0.00001"],
    ["1.5", 2, "150"],
    [".5", 0, "0.5"],
    ["x", 2, "x"],
  ];
  for (const [text, places, expected] of cases) assert.equal(shiftPoint(text, places), expected);
});

test("an anomaly names its datasources, and one that an older release stored still opens", async (context) => {
  const page = await open(await serve(context, FILES));
  await fillNewCheck(page);
  await press(page, "Create check");
  await page.getByRole("link", { name: "Edit" }).waitFor();
  await runNow(page);
  await follow(page, "Open the anomaly");
  await page.getByText("orders in shop → orders in backup").waitFor();

  const asStoredBefore = async (route) => {
    const json = await (await route.fetch()).json();
    for (const member of ["description", "tables", "change", "previous", "rules", "warnings"])
      delete json.result[member];
    await route.fulfill({ json });
  };
  await page.route(/\/api\/anomalies\/\d+$/, asStoredBefore, { times: 1 });
  await page.reload();
  await page.getByText(/shop\/orders\.csv → .*backup\/orders\.csv/).waitFor();
  assert.equal((await tableRows(page, "The two sides"))[0][0], "Location");
});
