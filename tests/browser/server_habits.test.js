// The server's pages under ordinary habits: renaming, restarting, double clicks, two tabs and the command line.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  downloaded,
  eventually,
  folderWith,
  follow,
  onHistory,
  press,
  serve,
  serveIn,
  startPostgres,
  tableRows,
  useBrowser,
} from "./harness.js";
import { fillNewCheck, pageStatus, runNow } from "./steps.js";
import { ORDERS_MATCH, SHOP, endlessDatabase, suiteWith } from "./tables.js";

const open = useBrowser();
const FILES = { ...SHOP, "suite.yaml": suiteWith([ORDERS_MATCH]) };
const ENDLESS = {
  ...SHOP,
  "suite.yaml": suiteWith(
    [{ ...ORDERS_MATCH, datasource: "db", dataset: "endless" }],
    [{ name: "db", type: "sqlite", path: endlessDatabase() }],
  ),
};
const column = async (page, table, index) => (await tableRows(page, table)).map((row) => row[index]);

async function create(page, name, reference) {
  await fillNewCheck(page, reference);
  await page.getByLabel("Name", { exact: true }).fill(name);
  await press(page, "Create check");
  await page.getByRole("link", { name: "Edit" }).waitFor();
}

/** Clicks where the pointer is, as the second click of a double click whose first has already redrawn the page. */
async function clickAgain(page, button) {
  await button.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

test("a check whose datasource was renamed says so, stops no other, and can be deleted", async (context) => {
  const folder = folderWith(FILES);
  const first = await serveIn(context, folder);
  await create(await open(first.link), "mine");
  await first.stop();
  writeFileSync(join(folder, "suite.yaml"), FILES["suite.yaml"].replace(/(?<!"path": )"backup"/g, '"copy"'));
  const page = await open((await serveIn(context, folder)).link);
  await press(page, "Run all");
  await eventually(() => column(page, "Results", 0), ["fail", "error"]);
  await follow(page, "Checks");
  await follow(page, "mine");
  await page.getByText(/cannot run: it reads orders in backup/).waitFor();
  await press(page, "Delete");
  await press(page, "Delete the check");
  await eventually(async () => (await tableRows(page, "Checks")).length, 1);
});

test("the pages and the command line share their runs, numbers and checks", async (context) => {
  const folder = folderWith(FILES);
  const page = await open((await serveIn(context, folder)).link);
  await create(page, "mine");
  assert.match(onHistory(folder, "run", "suite.yaml").stdout, /did not run: mine; --server-checks/);
  assert.match(onHistory(folder, "run", "suite.yaml", "--server-checks").stdout, /2 failed/);
  assert.match(onHistory(folder, "run", "suite.yaml", "--select", "mine").stdout, /fail +mine/);
  await runNow(page);
  assert.equal(await page.locator("h1").textContent(), "Run 4");
  await follow(page, "Runs");
  await eventually(() => page.locator(".list a").allTextContents(), ["Run 4", "Run 3", "Run 2", "Run 1"]);

  onHistory(folder, "history", "prune", "--keep", "1");
  await page.reload();
  await eventually(() => column(page, "Runs", 0), ["fail", "fail", "fail", "fail"]);

  await follow(page, "Checks");
  await follow(page, "mine");
  await press(page, "As YAML");
  const sources = JSON.stringify(JSON.parse(FILES["suite.yaml"]).datasources);
  writeFileSync(
    join(folder, "exported.yaml"),
    `datasources: ${sources}\nchecks:\n${(await downloaded(page, "Download")).text}`,
  );
  assert.match(onHistory(folder, "run", "exported.yaml").stdout, /fail +mine +1/);
});

test("Run again leaves out a check that was disabled since", async (context) => {
  const page = await open(await serve(context, FILES));
  await create(page, "mine");
  await follow(page, "Checks");
  await press(page, "Run all");
  await eventually(() => column(page, "Results", 0), ["fail", "fail"]);
  await follow(page, "Checks");
  await page.getByRole("switch", { name: "Enable mine" }).click();
  await page.getByRole("switch", { name: "Enable mine", checked: false }).waitFor();
  await page.goBack();
  await press(page, "Run again");
  await eventually(() => column(page, "Results", 0), ["fail"]);
});

test("a running check shows it, survives a double click, and has no time if it is killed", async (context) => {
  const folder = folderWith(ENDLESS);
  const first = await serveIn(context, folder);
  let page = await open(first.link);
  await press(page, "Run all");
  await clickAgain(page, page.getByRole("button", { name: "Cancel" }));
  await follow(page, "Checks");
  await eventually(() => column(page, "Checks", 0), ["running"]);
  await page.goto("about:blank");
  await first.stop("SIGKILL");
  page = await open((await serveIn(context, folder)).link);
  await follow(page, "Runs");
  await eventually(async () => (await tableRows(page, "Runs")).map((row) => [row[0], row[4]]), [["failed", ""]]);
});

test("a double click resolves one anomaly", async (context) => {
  const page = await open(
    await serve(context, { ...SHOP, "suite.yaml": suiteWith([ORDERS_MATCH, { ...ORDERS_MATCH, name: "b" }]) }),
  );
  await press(page, "Run all");
  await page.getByRole("button", { name: "Run again" }).waitFor();
  await follow(page, "Anomalies");
  const resolve = page.getByRole("button", { name: "Resolve", exact: true });
  await resolve.first().click();
  await eventually(() => resolve.count(), 1);
  await clickAgain(page, resolve);
  await follow(page, "All");
  await eventually(async () => (await column(page, "Anomalies", 0)).sort(), ["Active", "Resolved"]);
});

test("a check of several tables has values, links and the reason of its error", async (context) => {
  const all = { ...ORDERS_MATCH, dataset: "*", compare_dataset: "*" };
  const files = { ...SHOP, "shop/items.csv": "n\n1\n", "backup/items.csv": "n\n1\n", "suite.yaml": suiteWith([all]) };
  const page = await open(await serve(context, files));
  await follow(page, "orders_match");
  await runNow(page);
  await page.goBack();
  await eventually(() => column(page, "Last runs", 3), ["2 of 2 results not passed, 1 row"]);
  assert.deepEqual(await column(page, "Results", 2), ["", "1"]);
  assert.match(await page.locator(".message").textContent(), /"id"/);
  await follow(page, "Run 1");
  await eventually(() => pageStatus(page), "error");
});

test("the form pairs names as a diff does, and refuses in its own words", async (context) => {
  const files = { ...FILES, "backup/orders.csv": "ID,amount\n1,10\n" };
  const page = await open(await serve(context, files));
  await fillNewCheck(page);
  await eventually(
    async () => (await tableRows(page, "Columns")).map((row) => [row[0], row[2]]),
    [
      ["id", "number"],
      ["customer", "missing"],
      ["amount", "number"],
    ],
  );
  await page.getByLabel("Find a column").press("Enter");
  const problemsAfter = async (expected) => {
    await press(page, "Create check");
    await eventually(() => page.locator(".problem p").allTextContents(), [expected]);
    assert.equal(await page.locator(".alert").textContent(), "");
  };
  await page.getByLabel("Row identifier: customer").check();
  await problemsAfter('the reference table has no column "customer", so that cannot pair the rows');
  for (const name of ["id", "customer"]) await page.getByLabel(`Row identifier: ${name}`).uncheck();
  await page.getByLabel("Numbers may differ by").fill("-1");
  await problemsAfter("Give a number that is not negative, such as 0.5.");
  await page.getByLabel("Numbers may differ by").fill("1");
  await problemsAfter("A tolerance applies to rows that pair. Tick a row identifier.");
});

test("the form says that it is reading a table", async (context) => {
  const page = await open(await serve(context, FILES));
  await follow(page, "New check");
  const { promise: shown, resolve } = Promise.withResolvers();
  await page.route(/\/api\/containers\/\d+$/, (route) => shown.then(() => route.continue()), { times: 1 });
  await page.getByLabel("Target datastore").selectOption({ label: "shop" });
  await page.getByLabel("Target table").selectOption({ label: "orders" });
  await page.getByText(/^Reading…/).waitFor();
  resolve();
  await page.getByText(/^Reading…/).waitFor({ state: "hidden" });
});

test("a second tab needs no token, and its Save does not wipe the first's", async (context) => {
  const page = await open(await serve(context, FILES));
  await create(page, "mine");
  await follow(page, "Edit");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await page.getByLabel("Description").fill("mine to keep");
  await other.getByLabel("Filter").fill("id > 1");
  await press(other, "Save");
  await other.getByRole("link", { name: "Edit" }).waitFor();
  await other.close();
  await press(page, "Save");
  await page.getByText("the check was changed after this edit began").waitFor();
  assert.equal(await page.getByLabel("Description").inputValue(), "mine to keep");
});

test("a stale token is asked for, and the form is kept", async (context) => {
  const folder = folderWith(FILES);
  const first = await serveIn(context, folder);
  const page = await open(first.link);
  await fillNewCheck(page);
  await page.getByLabel("Description").fill("typed before");
  await eventually(() => page.getByText(/^Reading…/).count(), 0);
  await first.stop();
  const { link } = await serveIn(context, folder, { port: new URL(first.link).port });
  await press(page, "Create check");
  await page.getByRole("dialog").getByRole("textbox").fill(link);
  await press(page, "Continue");
  await page.locator(".heading", { hasText: "typed before" }).waitFor();
});

test("the form and a run work on PostgreSQL", async (context) => {
  const uri = await startPostgres(
    context,
    "CREATE TABLE orders (id int PRIMARY KEY, customer text, amount numeric); INSERT INTO orders VALUES (1, 'Ann', 10), (2, 'Bob', 21), (3, 'Cy', NULL)",
  );
  const page = await open(
    await serve(context, { ...SHOP, "suite.yaml": suiteWith([], [{ name: "db", type: "postgresql", uri }]) }),
  );
  await create(page, "loaded", "db");
  assert.equal(await runNow(page), "fail");
  await follow(page, "Open the anomaly");
  await eventually(() => column(page, "Changed columns", 0), ["amount"]);
  assert.ok(!(await page.content()).includes(new URL(uri).password));
});
