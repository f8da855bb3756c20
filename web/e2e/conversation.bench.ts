import type { Page } from "@playwright/test";
import { calls, expect, says, test } from "./support";
import { send } from "./support/chat";
import type { Model } from "./support/model";
import type { Server } from "./support/server";

const EVENTS = 2_000;
const OPENINGS = 7;

const ANSWER = `## What I found

Order **1042** is still being packed, so its \`address\` can be changed. The runbook says to:

- ask the carrier first, and
- then write to the customer.

| Order | Customer | Status |
|---|---|---|
| 1041 | Noor Haddad | shipped |
| 1042 | Ada Okafor | packing |

\`\`\`sql
SELECT id, address FROM orders WHERE status = 'packing';
\`\`\`

`;

/** Has a real conversation until it holds enough events. */
async function converse({ api }: Server, model: Model) {
  const id = (await api.POST("/conversations", { body: { title: "Long" } })).data?.id ?? "";
  const params = { path: { id } };
  const state = async () => (await api.GET("/conversations/{id}", { params })).data?.state;
  for (let position = 0; position < EVENTS; ) {
    await model.plays(...Array(4).fill(calls("file_read", { path: "runbook.md" })), says(ANSWER));
    const sent = await api.POST("/conversations/{id}/messages", { params, body: { text: "More" } });
    position = sent.data?.after ?? EVENTS;
    await expect.poll(state, { intervals: [10] }).toBe("idle");
  }
}

/** From the click to the frame after the last answer is on the page. */
function timeOpening(page: Page) {
  return page.getByRole("link", { name: "Long" }).evaluate(async (link: HTMLElement) => {
    const start = performance.now();
    link.click();
    while (!document.querySelector(".markdown")) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return Math.round(performance.now() - start);
  });
}

/** The time between frames, for as long as a reply streams. */
function timeFrames(page: Page) {
  return page.evaluate(async () => {
    const streaming = () => document.querySelector("[aria-busy=true]");
    const gaps: number[] = [];
    let last = 0;
    while (!streaming()) last = await new Promise(requestAnimationFrame);
    while (streaming()) {
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps;
  });
}

/** Reads the processor time of the page's main thread, which other programs do not add to. */
async function processorClock(page: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1_000 * (metrics.find(({ name }) => name === "ThreadTime")?.value ?? Number.NaN);
  };
}

function describe(times: number[]) {
  const median = times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];
  return `median ${median} ms, first ${times[0]} ms`;
}

test("a conversation of 2,000 events opens and streams", async ({ page, server, model }) => {
  await converse(server, model);
  await page.goto("/");

  const clock = await processorClock(page);
  const times: number[] = [];
  const work: number[] = [];
  for (let round = 0; round < OPENINGS; round++) {
    await page.getByRole("link", { name: "New chat" }).click();
    await expect(page.locator(".markdown")).toHaveCount(0);
    const before = await clock();
    times.push(await timeOpening(page));
    work.push(Math.round((await clock()) - before));
  }
  console.log(`Opening: ${describe(times)}. On the main thread: ${describe(work)}`);

  const before = await clock();
  await model.plays({ text: ANSWER.repeat(15), word_ms: 8 });
  const frames = timeFrames(page);
  await send(page, "Tell me everything");
  const gaps = await frames;
  const dropped = gaps.filter((gap) => gap > 25).length;
  const longest = Math.round(Math.max(...gaps));
  console.log(
    `Streaming: ${dropped} of ${gaps.length} frames late; the longest took ${longest} ms`,
  );
  const perFrame = ((await clock()) - before) / gaps.length;
  console.log(`On the main thread: ${perFrame.toFixed(1)} ms a frame`);
});
