import type { Locator } from "@playwright/test";
import { expect, test } from "./support";
import { button, proposeFile } from "./support/changes";

const LINES = 10_000;
const RUNS = 5;

const line = (at: number, verb: string) =>
  `Step ${at}: ${verb} the parcel at the depot, and write to the customer within a day.\n`;

const documentOf = (verb: (at: number) => string) =>
  Array.from({ length: LINES }, (_, at) => line(at, verb(at))).join("");

const CASES = {
  "every line changed": () => "weigh",
  "every tenth line changed": (at: number) => (at % 10 === 0 ? "weigh" : "check"),
};

for (const [name, verb] of Object.entries(CASES)) {
  test(`a diff of 10,000 lines, ${name}`, async ({ page, server, company }) => {
    company.write(
      "steps.md",
      documentOf(() => "check"),
    );
    await proposeFile(server, "steps.md", documentOf(verb));
    // So narrow that the inbox opens no card by itself.
    await page.setViewportSize({ width: 1_000, height: 800 });

    const openings = [];
    for (let run = 0; run < RUNS; run++) {
      await page.goto("/inbox");
      openings.push(await timeToOpen(page.getByRole("link", { name: "Edit steps.md" })));
    }
    await expect(button(page, "Allow once")).toBeEnabled();
    const frames = await framesWhileScrolling(page.getByRole("region", { name: "Changes to" }));

    const totals = openings.map((opening) => opening.total);
    const drawings = openings.map((opening) => opening.drawing);
    console.log(
      `${name}: opens in ${percentile(totals, 0.5)} ms, of which ${percentile(drawings, 0.5)} ms ` +
        `to compare and draw (medians of ${RUNS}); frames while scrolling take ` +
        `${percentile(frames, 0.5)} ms (median), ${percentile(frames, 0.95)} ms (p95)`,
    );
  });
}

/** From the click until the first lines have been painted, in all and since the plan arrived. */
function timeToOpen(row: Locator) {
  return row.evaluate(async (link: HTMLElement) => {
    const start = performance.now();
    link.click();
    while (!document.querySelector("[data-line]")) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    const end = performance.now();
    const requests = performance.getEntriesByType("resource") as PerformanceResourceTiming[];
    const plan = requests.findLast(({ name }) => /\/changes\/[\da-f-]{36}$/.test(name));
    return { total: end - start, drawing: end - (plan?.responseEnd ?? start) };
  });
}

/** Scrolls five lines a frame. */
function framesWhileScrolling(diff: Locator) {
  return diff.evaluate(async (scroller) => {
    const frames = [];
    let last = await new Promise(requestAnimationFrame);
    while (frames.length < 300) {
      scroller.scrollTop += 100;
      const now = await new Promise(requestAnimationFrame);
      frames.push(now - last);
      last = now;
    }
    return frames;
  });
}

function percentile(values: number[], share: number) {
  return values
    .toSorted((one, other) => one - other)
    [Math.floor(values.length * share)]?.toFixed(0);
}
