// Prints how smoothly 10,000 sample rows scroll. It asserts nothing: ./dev browser tests/browser/measure_scrolling.js
import { launchChromium, report } from "./harness.js";
import { wideTables } from "./tables.js";

const ROWS = 10_000;
const MOTIONS = [
  ["down, 25 px a frame", 0, 25],
  ["down, 100 px a frame", 0, 100],
  ["down, a new screen every frame", 0, 1100],
  ["sideways, 60 px a frame", 60, 0],
];

/** Scrolls the grid from within the page, and returns the milliseconds between frames. */
async function scroll(grid, [right, down]) {
  const frame = () => new Promise(requestAnimationFrame);
  grid.scrollTo(0, 0);
  await frame();
  const times = [await frame()];
  while (times.length <= 120) {
    grid.scrollBy(right, down);
    times.push(await frame());
  }
  return times.slice(1).map((time, index) => time - times[index]);
}

const browser = await launchChromium();
for (const columns of [3, 200]) {
  const url = report(
    ["diff", "left.csv", "right.csv", "-k", "id", "--samples", String(ROWS)],
    wideTables(ROWS, columns),
  );
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const start = performance.now();
  await page.goto(`${url}#/values`, { timeout: 0 });
  await page.getByRole("gridcell").first().waitFor();
  console.log(`${ROWS} rows, ${columns} columns: open after ${Math.round(performance.now() - start)} ms`);
  // Unlike the time between frames, the thread's CPU time hardly depends on what else the machine does.
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  for (const [name, right, down] of MOTIONS.filter(([, right]) => right === 0 || columns > 3)) {
    const before = await busySeconds();
    const frames = (await page.getByRole("grid").evaluate(scroll, [right, down])).sort((a, b) => a - b);
    const busy = ((1000 * ((await busySeconds()) - before)) / frames.length).toFixed(1);
    const [median, slow] = [0.5, 0.95].map((share) => frames[Math.floor(share * frames.length)].toFixed(1));
    console.log(`  ${name}: median ${median} ms a frame, 95th percentile ${slow} ms; ${busy} ms of CPU a frame`);
  }
  await page.close();
}
await browser.close();
