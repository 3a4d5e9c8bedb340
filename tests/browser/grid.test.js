import assert from "node:assert/strict";
import { test } from "node:test";

import { changedSpans } from "../../web/viewer/changed_characters.js";
import { eventually, gridHeadings, gridRows, report, tableRows, useBrowser } from "./harness.js";
import { jsonLines, wideTables } from "./tables.js";

const open = useBrowser();
const values = (args, files) => `${report(["diff", ...Object.keys(files), ...args], files)}#/values`;

test("a long and wide grid draws what is in view, under headings that stay", async () => {
  const page = await open(values(["-k", "id"], wideTables(1010, 200)));
  const grid = page.getByRole("grid");
  await eventually(() => grid.getAttribute("aria-rowcount"), "1002");
  assert.match(await page.locator(".grid-footer").textContent(), /1,000 of 1,010 changed rows/);
  await grid.press("Control+End");
  const cursor = page.locator(`#${await grid.getAttribute("aria-activedescendant")}`);
  assert.equal(await cursor.textContent(), String((1000 * 205 * 7919) % 100_000));
  assert.ok((await page.locator("[role=gridcell]").count()) < 2000);

  const [frame, cell, heading, identifier] = await Promise.all(
    [
      grid,
      cursor,
      page.getByRole("columnheader", { name: "c199" }),
      page.getByRole("gridcell", { name: "1000", exact: true }).last(),
    ].map((part) => part.boundingBox()),
  );
  assert.equal(heading.y, frame.y);
  assert.equal(heading.x + heading.width, cell.x + cell.width);
  assert.ok(cell.y + cell.height <= frame.y + frame.height && cell.x + cell.width <= frame.x + frame.width + 1);
  assert.ok(identifier.x > frame.x);

  await grid.press("PageUp");
  await grid.press("PageUp");
  const numbers = (await gridRows(page)).map((row) => Number(row[1]));
  assert.deepEqual(
    numbers,
    numbers.map((_, index) => numbers[0] + index),
  );
});

test("a wide grid keeps fewer rows under a tight memory limit, and says how many", async () => {
  const page = await open(values(["-k", "id", "--memory-limit", "128MB"], wideTables(1010, 200)));
  // These are 500 samples and the examples of columns that they lack, below two rows of headings.
  await eventually(() => page.getByRole("grid").getAttribute("aria-rowcount"), "599");
  assert.match(await page.locator(".grid-footer").textContent(), /597 of 1,010 changed rows/);
});

test("NULL, empty and padded text look different, and digits stay", async () => {
  const big = "12345678901234567890.12345678901234567890";
  const side = (texts) =>
    jsonLines(
      ["id", "text"],
      texts.map((text, index) => [index, text]),
    );
  const files = { "a.jsonl": side(["", "NULL", "a b", big]), "b.jsonl": side([null, "a\u00a0b", " a b  ", `${big}1`]) };
  const page = await open(values(["-k", "id"], files));
  await eventually(
    async () => (await gridRows(page)).map((row) => row.slice(2)),
    [
      ["empty", "NULL"],
      ["NULL", "aU+00A0b"],
      ["a b", " a b  "],
      [big, `${big}1`],
    ],
  );
  assert.deepEqual(await page.locator(".grid .token").allTextContents(), ["empty", "NULL"]);
  assert.deepEqual(await page.locator(".grid .spaces").allTextContents(), [" ", "  "]);
});

test("a change far into a long value is in sight, and Enter shows the value whole", async () => {
  const [before, after] = ["cat", "dog"].map((word) => `${"lorem ".repeat(50)}${word}${" ipsum".repeat(50)}`);
  const page = await open(
    values(["-k", "id"], { "a.csv": `id,text\n1,${before}\n`, "b.csv": `id,text\n1,${after}\n` }),
  );
  assert.match(await page.locator(".differs").textContent(), /^….*lorem dog ipsum.*…$/);
  await page.getByRole("grid").press("Enter");
  assert.deepEqual(await tableRows(page, "The row's fields"), [["text", before, after]]);
});

const PEOPLE = { "a.csv": "id,name,note\n1,Ann,x\n2,Bob,y\n", "b.csv": "id,name\n1,Ann\n2,Rob\n" };

test("passthrough fields stand alongside, and are never highlighted", async () => {
  const page = await open(values(["-k", "id", "--passthrough", "note"], PEOPLE));
  await eventually(() => gridRows(page), [["changed", "2", "Bob", "Rob", "y"]]);
  assert.deepEqual(await page.locator(".differs").allTextContents(), ["Rob"]);
});

test("without a key the rows are a plain list", async () => {
  const page = await open(values(["--ignore", "note"], PEOPLE));
  await eventually(() => gridHeadings(page), [["Row Status", "id", "name"]]);
  assert.deepEqual(await gridRows(page), [
    ["removed", "2", "Bob"],
    ["added", "2", "Rob"],
  ]);
});

test("by position a row's number identifies it", async () => {
  const page = await open(values(["--by-position", "--columns", "name"], PEOPLE));
  await eventually(() => gridRows(page), [["changed", "2", "Bob", "Rob"]]);
});

test("the changed characters", () => {
  const marked = (left, right) =>
    changedSpans(left, right).reduceRight(
      (text, { start, end }) => `${text.slice(0, start)}[${text.slice(start, end)}]${text.slice(end)}`,
      right,
    );
  assert.equal(marked("same", "same"), "same");
  assert.equal(marked("1.259", "1.25"), "1.25[]");
  assert.equal(marked("aa", "aaa"), "aa[a]");
  assert.equal(marked("a😀", "a😁"), "a[😁]");
  assert.equal(marked("cafe", "cafe\u0301"), "caf[e\u0301]");
  assert.equal(
    marked('{"a": 1, "between": "the same", "z": 2}', '{"a": 7, "between": "the same", "z": 8}'),
    '{"a": [7], "between": "the same", "z": [8]}',
  );
});
