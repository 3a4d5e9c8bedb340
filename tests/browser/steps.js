// What a person does on the pages in more than one test file.
import { follow, press } from "./harness.js";

export const pageStatus = (page) => page.locator(".heading .badge").textContent();

/** Runs the check whose page is open, and returns the outcome. */
export async function runNow(page) {
  await press(page, "Run now");
  await page.getByRole("button", { name: "Run again" }).waitFor();
  return pageStatus(page);
}

export async function fillNewCheck(page, reference = "backup") {
  await follow(page, "New check");
  for (const [side, datastore] of [
    ["Target", "shop"],
    ["Reference", reference],
  ]) {
    await page.getByLabel(`${side} datastore`).selectOption({ label: datastore });
    await page.getByLabel(`${side} table`).selectOption({ label: "orders" });
  }
  await page.getByLabel("Row identifier: id").check();
}

export const tick = (page, row, options) => page.locator(".tickable").nth(row).click(options);
export const tickAll = (page) => page.getByLabel(/^Tick all/).check();

/** Accepts the ticked rows on these terms. */
export async function accept(page, { reason = "", expires = "" } = {}, choice = "Add to the file") {
  await press(page, /^Accept [\d,]+ rows?…$/);
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Reason").fill(reason);
  await dialog.getByLabel("Expires").fill(expires);
  await press(dialog, choice);
  await dialog.waitFor({ state: "detached" });
}

/** Parses JSON Lines. A byte order mark or a missing last line end would fail here. */
export function linesOf(text) {
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}
