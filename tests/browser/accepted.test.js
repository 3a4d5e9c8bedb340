import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { inKeyOrder } from "../../web/viewer/key_order.js";
import {
  ROOT,
  downloaded,
  eventually,
  folderWith,
  follow,
  gridRows,
  jsonResult,
  openTab,
  overflowsSideways,
  press,
  report,
  tableRows,
  useBrowser,
} from "./harness.js";
import { accept, linesOf, tick, tickAll } from "./steps.js";
import { ORDERS, ORDERS_MATCH, SHOP, jsonLines, suiteWith, wideTables } from "./tables.js";

const open = useBrowser();
const MARKUP = "</script><img src=x onerror=alert(1)>";
const PRICES = {
  "a.csv": "id,name,price,note\n1,Ann,4,a\n2,Bob,1.26,b\n3,Cy,,c\n9,Dee,7,d\n10,Eve,5,e\n",
  "b.csv": "id,name,price,note\n1,Ann,4,a\n2,Bob,1.3,b\n4,Zoë,8,z\n9,Dea,7,d\n10,Eve,6,e\n",
};
const DIFF = ["diff", "a.csv", "b.csv", "-k", "id", "--columns", "name,price", "--passthrough", "note"];
const ACCEPTING = ["--accepted", "ok.jsonl"];

const openValues = (args, files, options) => open(`${report(args, files)}#/values`, options);
const fileOf = async (page) => (await downloaded(page, "Download accepted.jsonl")).text;
const rerun = (args, files, text) => jsonResult([...args, ...ACCEPTING], { ...files, "ok.jsonl": text });
const tickedIds = (page) => page.locator("[role=row][aria-selected=true] > :nth-child(2)").allTextContents();
const pageOf = (html) => pathToFileURL(join(folderWith({ "page.html": html }), "page.html")).href;

test("rounds with different reasons make one file, which lets exactly those rows pass", async () => {
  const page = await openValues(DIFF, PRICES);
  await tick(page, 2);
  await tick(page, 0);
  await accept(page, { reason: "rounded", expires: "2999-01-31" });
  await press(page, "removed 1");
  await tickAll(page);
  await press(page, "added 1");
  await page.getByText("The filters hide 1 ticked row.").waitFor();
  await tickAll(page);
  await accept(page);
  assert.match(await page.locator(".file-usage").textContent(), /--accepted accepted\.jsonl, or append/);

  const { name, text } = await downloaded(page, "Download accepted.jsonl");
  assert.equal(name, "accepted.jsonl");
  const terms = '"reason":"rounded","expires":"2999-01-31"';
  assert.deepEqual(text.split("\n"), [
    `{"status":"changed","key":{"id":"2"},"left":{"price":"1.26"},"right":{"price":"1.3"},${terms}}`,
    '{"status":"removed","key":{"id":"3"},"left":{"name":"Cy","price":null}}',
    '{"status":"added","key":{"id":"4"},"right":{"name":"Zoë","price":"8"}}',
    `{"status":"changed","key":{"id":"10"},"left":{"price":"5"},"right":{"price":"6"},${terms}}`,
    "",
  ]);
  const { rows, samples } = rerun(DIFF, PRICES, text);
  assert.deepEqual([rows.accepted, rows.flagged, samples.map(({ key }) => key.id)], [4, 1, ["9"]]);
});

test("the keyboard ticks rows and ranges, and accepts them", async () => {
  const page = await openValues(DIFF, PRICES);
  const grid = page.getByRole("grid");
  for (const key of ["ArrowDown", "Space", "ArrowDown", "ArrowDown", "Shift+Space"]) await grid.press(key);
  assert.deepEqual(await tickedIds(page), ["9", "10", "3"]);
  await grid.press("Space");
  assert.deepEqual(await tickedIds(page), ["9", "10"]);
  assert.ok(await page.getByLabel(/^Tick all/).evaluate((box) => box.indeterminate));
  for (const key of ["Control+a", "Shift+Tab", "Enter", "x", "Enter"]) await page.keyboard.press(key);
  await eventually(() => grid.evaluate((element) => element === document.activeElement), true);
  assert.deepEqual(
    linesOf(await fileOf(page)).map(({ reason }) => reason),
    Array(5).fill("x"),
  );
});

test("a row of the file can get another reason, or be taken out", async () => {
  const page = await openValues(DIFF, PRICES);
  await tick(page, 0);
  await tick(page, 2, { modifiers: ["Shift"] });
  await accept(page, { reason: "first" });
  await tick(page, 2);
  await accept(page, { reason: "second" });
  await press(page, "3 rows in the file");
  await page.getByRole("button", { name: "Remove", exact: true }).first().dblclick();
  const lines = linesOf((await downloaded(page, "Download")).text);
  assert.deepEqual(
    lines.map(({ key, reason }) => [key.id, reason]),
    [
      ["9", "first"],
      ["10", "second"],
    ],
  );
  assert.equal(await page.locator("[role=row][aria-description='in the file']").count(), 2);
});

test("a day in the past is no expiry date", async () => {
  const page = await openValues(DIFF, PRICES);
  await tickAll(page);
  await press(page, "Accept 5 rows…");
  await page.getByLabel("Expires").fill("2001-01-01");
  await press(page, "Add to the file");
  assert.equal(await page.locator("dialog[open] input:invalid").count(), 1);
});

test("ticks reach the rows that are out of view", async () => {
  const [args, files] = [["diff", "left.csv", "right.csv", "-k", "id"], wideTables(900, 4)];
  const page = await openValues(args, files);
  await tickAll(page);
  await page.getByRole("grid").press("Control+End");
  await page.getByRole("grid").press("Space");
  assert.equal((await tickedIds(page)).at(-1), "899");
  await accept(page);
  assert.deepEqual(
    rerun(args, files, await fileOf(page)).samples.map(({ key }) => key.id),
    ["900"],
  );
});

test("without a key a line accepts one copy, and by position it names its row", async () => {
  const files = { "a.csv": "x,y\n1,a\n2,b\n2,b\n", "b.csv": "x,y\n1,z\n" };
  const cases = [
    [[], { status: "removed", left: { x: "2", y: "b" } }, 3],
    [["--by-position"], { status: "removed", row: 2, left: { x: "2", y: "b" } }, 2],
  ];
  for (const [flags, line, flagged] of cases) {
    const args = ["diff", "a.csv", "b.csv", ...flags];
    const page = await openValues(args, files);
    await tick(page, 1);
    await accept(page);
    const text = await fileOf(page);
    assert.deepEqual(linesOf(text), [line]);
    const { rows } = rerun(args, files, text);
    assert.deepEqual([rows.accepted, rows.flagged], [1, flagged]);
  }
});

const AWKWARD = ["", null, " a ", "a\nb\u2028", '"\\', "😀\u202e", "NULL", MARKUP];
const awkwardSide = (shift) =>
  jsonLines(
    ["id", "__proto__", "1"],
    AWKWARD.map((text, index) => [index < 2 ? `${shift}${text}` : text, AWKWARD.at(index - shift), { n: [shift] }]),
  );
const WHOLE_DIFFS = {
  "typed columns": [[...ORDERS, "-k", "order_id"], {}],
  "typed columns without a key": [ORDERS, {}],
  "awkward names and values": [
    ["a.jsonl", "b.jsonl", "-k", "id"],
    { "a.jsonl": awkwardSide(0), "b.jsonl": awkwardSide(1) },
  ],
  "renamed columns and repeated keys": [
    ["a.csv", "b.csv", "-k", "id", "--rename", "x=y", "--rename", "id=n"],
    { "a.csv": "id,x\n1,1\n,2\n3,3\n3,3\n", "b.csv": "n,y\n1,2\n,3\n3,4\n4,5\n" },
  ],
  "distinct rows": [["a.csv", "b.csv", "--distinct"], { "a.csv": "x\n1\n2\n2\n", "b.csv": "x\n1\n3\n3\n" }],
  "bytes that are not UTF-8": [
    ["a.csv", "b.csv", "-k", "id"],
    { "a.csv": Buffer.concat([Buffer.from("id,x\n1,éééé\n2,a"), Buffer.of(0xff, 10)]), "b.csv": "id,x\n1,éééé\n2,a\n" },
  ],
};
for (const [title, [args, files]] of Object.entries(WHOLE_DIFFS)) {
  test(`with all rows accepted none is flagged: ${title}`, async () => {
    const page = await openValues(["diff", ...args], files);
    await tickAll(page);
    await accept(page);
    const text = await fileOf(page);
    const { rows, accepted } = rerun(["diff", ...args], files, text);
    assert.deepEqual([rows.flagged, rows.accepted, accepted.unused], [0, linesOf(text).length, 0]);
  });
}

const LISTED = [
  {
    status: "changed",
    key: { id: "2" },
    left: { price: "1.26" },
    right: { price: "1.3" },
    reason: `${MARKUP}\u202e`,
    expires: "2999-01-31",
  },
  { status: "removed", key: { id: "3" }, left: { name: "Cy", price: null } },
  { status: "added", key: { id: "4" }, right: { name: "Zoë", price: "8" }, expires: "2001-01-01" },
  { status: "removed", key: { id: "77" }, left: { name: "Nobody", price: "1" } },
];
const partlyAccepted = (flags = [], tables = PRICES) =>
  report([...DIFF, ...ACCEPTING, ...flags], {
    ...tables,
    "ok.jsonl": LISTED.map((line) => `${JSON.stringify(line)}\n`).join(""),
  });

test("accepted rows stand apart with their reasons, which stay text", async () => {
  const page = await open(partlyAccepted());
  assert.match(
    await page.locator(".message").textContent(),
    /^There are 3 records that differ .*, besides 2 accepted$/,
  );
  assert.match(await page.locator(".tiles > :last-child").textContent(), /2 of 5.*1 line expired · 1 line unused/);
  assert.match(await page.locator(".legend .changed").textContent(), /^3 changed.*1 of them accepted$/);
  assert.equal(await page.getByRole("button", { name: "1 removed" }).count(), 0);

  await press(page, "Show the reasons");
  const reason = `${MARKUP}‹U+202E›`;
  assert.deepEqual((await tableRows(page, "Reasons")).sort(), [
    [reason, "1"],
    ["no reason given", "1"],
  ]);
  assert.deepEqual(await tableRows(page, "Accepted rows"), [
    ["changed", "id 2price 1.26 → 1.3", reason, "2999-01-31"],
    ["removed", "id 3name Cyprice NULL", "no reason given", ""],
  ]);
  assert.equal(await page.locator("img, #root script").count(), 0);

  await openTab(page, "Value differences");
  await eventually(async () => (await gridRows(page)).map((row) => row[1]), ["9", "10", "4"]);
  assert.deepEqual(await page.locator(".segments button").allTextContents(), ["all 3", "changed 2", "added 1"]);
});

test("the count of sampled rows leaves the accepted ones out", async () => {
  const ids = Array.from({ length: 100 }, (_, index) => 100 + index);
  const more = (price) => ids.map((id) => `${id},Flo,${price},f\n`).join("");
  const tables = { "a.csv": PRICES["a.csv"] + more(1), "b.csv": PRICES["b.csv"] + more(2) };
  const page = await open(`${partlyAccepted(["--samples", "1"], tables)}#/values`);
  assert.match(
    await page.locator(".grid-footer").textContent(),
    / of 102 changed, 1 of 1 added rows that are not accepted; --export writes all\. 2 accepted rows are shown apart/,
  );
});

test("accepted rows and the controls for them fit a phone", async () => {
  const page = await open(`${partlyAccepted()}#/values`, { width: 375 });
  await tickAll(page);
  await accept(page, { reason: "x".repeat(200) });
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    assert.equal(await overflowsSideways(page), false, await tab.textContent());
  }
});

test("masked rows and rewritten rows cannot be ticked", async () => {
  let page = await openValues([...DIFF, "--mask", "name"], PRICES);
  await page.getByText("--write-accepted").waitFor();
  await page.getByRole("grid").press("Space");
  assert.equal(await page.locator(".tickable, .sign-off, .grid [aria-selected]").count(), 0);

  const invoices = ["invoices_old.csv", "invoices_new.parquet"].map((name) => join(ROOT, "examples", name));
  page = await open(report(["diff", ...invoices, "-k", "id", "--explain"]));
  await page.getByRole("gridcell").first().waitFor();
  assert.equal(await page.locator(".tickable, .sign-off").count(), 0);
});

test("a result from before rows could be accepted still opens", async () => {
  const html = readFileSync(new URL(report(DIFF, PRICES)), "utf8").replace(
    /(?<=id="tieout-data">).*?(?=<\/script>)/,
    (json) =>
      JSON.stringify(JSON.parse(json), (name, value) => (["accepted", "masked"].includes(name) ? undefined : value)),
  );
  const page = await open(pageOf(html));
  assert.equal(await page.locator(".figure").count(), 3);
  await openTab(page, "Value differences");
  await tickAll(page);
  await accept(page);
  assert.equal(linesOf(await fileOf(page)).length, 5);
});

test("the file outlasts a visit to the suite's other results", async () => {
  const page = await open(
    `${report(["run", "suite.yaml", "--no-store"], { ...SHOP, "suite.yaml": suiteWith([ORDERS_MATCH]) })}#/1/values`,
  );
  await tickAll(page);
  await accept(page);
  await follow(page, "All results");
  await follow(page, "orders_match");
  await openTab(page, "Value differences");
  assert.equal(linesOf(await fileOf(page)).length, 1);
});

test("rows can be accepted in a notebook's sandboxed frame", async () => {
  const escaped = readFileSync(new URL(report(DIFF, PRICES)), "utf8")
    .replaceAll("&", "&amp;")
    .replaceAll('"', "&quot;");
  const page = await open(
    pageOf(`<iframe sandbox="allow-scripts allow-downloads" width="1200" height="640" srcdoc="${escaped}"></iframe>`),
  );
  const frame = page.frameLocator("iframe");
  await openTab(frame, "Value differences");
  await tickAll(frame);
  await accept(frame, { reason: "known" });
  await frame.getByText("5 rows in the file").waitFor();
});

test("keys are ordered NULL first, then numbers by value, then text", () => {
  const ids = [null, "-3", "2", "2.5", "10", "9007199254740992", "9007199254740993", "B", "a"];
  const lines = ids.map((id) => ({ status: "added", key: { id } }));
  assert.deepEqual(inKeyOrder(lines.toReversed()), lines);
});
