import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  ROOT,
  eventually,
  gridHeadings,
  gridRows,
  jsonResult,
  press,
  report,
  tableRows,
  useBrowser,
} from "./harness.js";
import { jsonLines } from "./tables.js";

const open = useBrowser();

const MARKUP = "<img src=x onerror=alert(1)>";
const BREAKOUT = "</script><!--<script>alert(2)</script>";

function keyedReport(names, left, right, { fileName = "a.jsonl", flags = [] } = {}) {
  const files = { [fileName]: jsonLines(names, left), "b.jsonl": jsonLines(names, right) };
  return report(["diff", fileName, "b.jsonl", "-k", "id", ...flags], files);
}

test("markup stays text in every view, and no hidden character is left", async () => {
  const url = keyedReport(
    ["id", MARKUP, "a\u202eb"],
    [[MARKUP, BREAKOUT, "x"]],
    [[MARKUP, MARKUP, "x\u202e\u001b\n\u200b"]],
    { fileName: `${MARKUP}\u202e.jsonl`, flags: ["--profile", "--by", MARKUP] },
  );
  const page = await open(url, { width: 1800 });
  assert.ok((await page.title()).startsWith(`${MARKUP}‹U+202E›.jsonl`));
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await eventually(async () => (await page.getByRole("tabpanel").textContent()).includes(BREAKOUT), true);
  }
  assert.deepEqual(await gridRows(page), [["changed", MARKUP, BREAKOUT, MARKUP, "x", "xU+202EU+001B\\nU+200B"]]);
  assert.equal(await page.locator("img, #root script").count(), 0);
  assert.doesNotMatch(await page.locator("#root").innerHTML(), /[\p{Cc}\p{Cf}]/u);
});

test("columns keep their place under any name", async () => {
  const names = ["z", "__proto__", "2024", "constructor", "1"];
  const url = keyedReport(["id", ...names], [[1, "a", "b", "c", "d", "e"]], [[1, "a", "B", "C", "d", "e"]], {
    flags: ["--profile"],
  });
  const page = await open(`${url}#/values`);
  await eventually(() => gridRows(page), [["changed", "1", "a", "a", "b", "B", "c", "C", "d", "d", "e", "e"]]);
  assert.deepEqual((await gridHeadings(page))[0].slice(2), names);
  await page.goto(`${url}#/samples`);
  await eventually(() => tableRows(page, "First rows of the right"), [["1", "a", "B", "C", "d", "e"]]);
  await page.goto(`${url}#/columns`);
  await page.getByRole("table", { name: "Columns", exact: true }).getByRole("button", { name: "__proto__" }).click();
  await eventually(async () => (await gridHeadings(page))[0]?.[2], "__proto__");
});

const { formulas, harmless, fragile } = JSON.parse(readFileSync(join(ROOT, "tests/insight/spreadsheet_cells.json")));

async function downloadOf(texts, label, flags = []) {
  const files = {
    "a.jsonl": jsonLines(
      ["id", "=name"],
      texts.map((_, id) => [id, "x"]),
    ),
    "b.jsonl": jsonLines(
      ["id", "=name"],
      texts.map((text, id) => [id, text]),
    ),
  };
  const command = ["diff", "a.jsonl", "b.jsonl", "-k", "id", "--all-text", "--threads", "1"];
  const url = report([...command, "--export", "rows.csv", ...flags], files);
  const page = await open(`${url}#/values`);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, label)]);
  return [await download.path(), new URL("rows.csv", url)].map((path) => readFileSync(path));
}

test("the CSV of the page is that of --export, and no spreadsheet runs a cell of it", async () => {
  const [downloaded, exported] = await downloadOf([...formulas, ...harmless, "", null], "Download CSV");
  const [text, lines] = [downloaded.toString(), (csv) => csv.split(/\r?\n/).sort()];
  assert.deepEqual(lines(text.slice(1)), lines(exported.toString()));
  for (const formula of formulas) assert.ok(text.includes(`'${formula}`), formula);
  assert.ok(text.includes('"a;-5;b"'));
});

test("the workbook of the page holds every cell as it is", async () => {
  const texts = [...formulas, ...harmless, ...fragile, null];
  const [workbook, exported] = await downloadOf(texts, "Download xlsx", ["--export-raw"]);
  const files = { "page.xlsx": workbook, "rows.csv": exported };
  const { rows } = jsonResult(["diff", "page.xlsx", "rows.csv", "-k", "id", "--all-text"], files);
  assert.deepEqual([rows.equal, rows.flagged], [texts.length, 0]);
});
