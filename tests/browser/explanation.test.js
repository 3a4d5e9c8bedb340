import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, eventually, gridRows, overflowsSideways, report, tableRows, useBrowser } from "./harness.js";

const open = useBrowser();
const INVOICES = ["invoices_old.csv", "invoices_new.parquet"].map((name) => join(ROOT, "examples", name));
const invoices = report(["diff", ...INVOICES, "-k", "id", "--explain"]);

test("an explained diff opens on its funnel, rules, slice and remaining rows", async () => {
  const page = await open(invoices);
  assert.deepEqual(
    (await tableRows(page, "Differing rows, rule by rule")).map((row) => row.slice(0, 2)),
    [
      ["no rule", "1,000"],
      ["client renamed", "1,000"],
      ["issued time shift", "1,000"],
      ["paid recoded", "919"],
      ["amount rounding", "14"],
    ],
  );
  const rounding = await page.locator(".rules li", { hasText: "rounded to 2 places" }).textContent();
  assert.match(rounding, /905 cells loses information.*701\.078 → 701\.08/);
  assert.match(await page.getByRole("region", { name: /^Flags/ }).textContent(), /--tolerance amount=0\.005/);
  assert.match(await page.getByRole("region", { name: /^Where/ }).textContent(), /all 12 removed rows have issued >=/);
  await page.getByRole("button", { name: "changed 2" }).click();
  await eventually(async () => (await gridRows(page)).map((row) => row[1]), ["41541", "69095"]);
});

test("it fits a phone", async () => {
  assert.equal(await overflowsSideways(await open(invoices, { width: 375 })), false);
});

test("rules and likely pairs keep markup as text", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const table = (code, last) =>
    `n,m,${markup}\n${[1, 2, 3, 4, 5, 6].map((n) => `${n},${n === 6 ? last : n},${code}\n`).join("")}`;
  const files = { "l.csv": table(markup, 6), "r.csv": table("<b>", 7) };
  const page = await open(report(["diff", "l.csv", "r.csv", "--explain"], files));
  assert.deepEqual(await tableRows(page, "Likely pairs"), [["6", "6 → 7", "<b>"]]);
  assert.ok((await page.locator(".rules").textContent()).includes(`${markup} → <b>`));
  assert.equal(await page.locator("img, b").count(), 0);
});
