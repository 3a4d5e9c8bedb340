// Runs the real binary, and opens its pages in the system's Chromium.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before } from "node:test";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";

import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../..");
const BINARY = resolve(process.env.TIEOUT_BINARY ?? join(ROOT, "build/release/bin/tieout"));
const PATIENCE = 20_000;

export function launchChromium() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.TIEOUT_CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "install chromium, or name a Chrome or Chromium in TIEOUT_CHROMIUM");
  // These flags keep Chromium from using the network on its own.
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  return chromium.launch({ executablePath, args });
}

const folders = [];
process.on("exit", () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** Creates a folder that holds these files, and returns its path. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "tieout-browser-"));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Runs tieout with --html in a folder of these files, and returns the report's address. */
export function report(args, files = {}) {
  const cwd = folderWith(files);
  const { status, stderr } = spawnSync(BINARY, [...args, "--html", "report.html"], { cwd, encoding: "utf8" });
  assert.ok(existsSync(join(cwd, "report.html")), `tieout exited with ${status}: ${stderr}`);
  return pathToFileURL(join(cwd, "report.html")).href;
}

/** Runs tieout with --json in a folder of these files, and returns the result. */
export function jsonResult(args, files) {
  const options = { cwd: folderWith(files), encoding: "utf8", maxBuffer: Infinity };
  const { status, stdout, stderr } = spawnSync(BINARY, [...args, "--json", "-"], options);
  assert.ok(status === 0 || status === 1, `tieout exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Starts tieout serve on the suite.yaml in a folder, and returns the link that it prints and a way to stop it. */
export async function serveIn(context, cwd, { variables = {}, port = "0" } = {}) {
  const server = spawn(BINARY, ["serve", "suite.yaml", "--port", port, "--store", "history.db"], {
    cwd,
    env: { ...process.env, TIEOUT_TOKEN: undefined, ...variables },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  const stop = (signal = "SIGTERM") => server.kill(signal) && exited;
  context.after(() => stop());
  for await (const line of createInterface(server.stdout)) {
    const link = /http:\/\/127\.0\.0\.1:\S+/.exec(line);
    if (link) return { link: link[0], stop };
  }
  assert.fail("tieout serve printed no link");
}

/** Starts tieout serve on the suite.yaml among these files, and returns the link that it prints. */
export async function serve(context, files, variables = {}) {
  return (await serveIn(context, folderWith(files), { variables })).link;
}

/** Runs a command of tieout on the history that `serveIn` uses. */
export function onHistory(cwd, ...args) {
  return spawnSync(BINARY, [...args, "--store", "history.db"], { cwd, encoding: "utf8" });
}

/** Starts a PostgreSQL server that has run these statements, and returns its URL. */
export async function startPostgres(context, sql) {
  const script = `import sys; from database_servers import start_postgres
with start_postgres() as server: server.execute(sys.argv[1]); print(server.url, flush=True); sys.stdin.read()`;
  const keeper = spawn("python", ["-c", script, sql], { cwd: join(ROOT, "bench"), stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(keeper, "exit");
  context.after(() => keeper.stdin.end() && exited);
  for await (const line of createInterface(keeper.stdout)) return line;
  assert.fail("PostgreSQL did not start");
}

/**
 * Keeps a browser for the tests of one file, and gives the function that opens an address. The test then fails if the
 * page throws, breaks its content security policy, opens an alert, or asks for anything from elsewhere.
 */
export function useBrowser() {
  let browser, page, home;
  const faults = [];
  before(async () => {
    browser = await launchChromium();
    // One page serves all the tests, because a new one takes longer than most of them do.
    page = await (await browser.newContext()).newPage();
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on("console", (line) => {
      if (line.type() === "error" && !/status of 4\d\d/.test(line.text())) faults.push(line.text());
    });
    page.on("request", (request) => {
      if (![home, "data:", "blob:"].some((start) => request.url().startsWith(start))) faults.push(request.url());
    });
  });
  afterEach(async () => {
    await page.goto("about:blank");
    assert.deepEqual(faults.splice(0), []);
  });
  after(() => browser?.close());
  return async (url, { width = 1400, colorScheme = "light" } = {}) => {
    home = url.startsWith("file:") ? url.split("#")[0] : `${new URL(url).origin}/`;
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme, media: null });
    await page.goto(url);
    return page;
  };
}

/** Waits until `read` gives what is expected. */
export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE;
  let actual = await read();
  while (!isDeepStrictEqual(actual, expected) && Date.now() < deadline) {
    await new Promise((resume) => setTimeout(resume, 20));
    actual = await read();
  }
  assert.deepEqual(actual, expected);
}

/** Returns the text of each cell in these rows. */
export function cellTexts(rows) {
  return rows.evaluateAll((elements) => elements.map((row) => [...row.children].map((cell) => cell.textContent)));
}

/** Presses a button that downloads a file, and returns the file's name and text. */
export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();
export const gridRows = (page) => cellTexts(page.locator(".grid-body [role=row]"));
export const gridHeadings = (page) => cellTexts(page.locator(".grid-head [role=row]"));
export const tableRows = (page, name) => cellTexts(page.getByRole("table", { name, exact: true }).locator("tbody tr"));
export const openTab = (page, name) => page.getByRole("tab", { name }).click();
export const overflowsSideways = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
