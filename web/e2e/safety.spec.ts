// The fixtures fail any test in which the page asks another origin for anything.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { test as base, calls, expect, says } from "./support";
import { ask, messageBox, messages } from "./support/chat";

/** Another website, on loopback, which records what it is asked for. */
const test = base.extend<{ outside: { url: string; requests: unknown[] } }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the dependencies from the pattern
  async outside({}, use) {
    const requests: unknown[] = [];
    const site = createServer((request, response) => {
      requests.push(request.url);
      response.setHeader("content-type", "text/html").end("<title>Outside</title>");
    });
    await once(site.listen(0, "127.0.0.1"), "listening");
    await use({ url: `http://127.0.0.1:${(site.address() as AddressInfo).port}`, requests });
    site.close().closeAllConnections();
  },
});

const hostileSvg = (url: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" onload="fetch('${url}/svg')"><image href="${url}/i"/></svg>`;

const hostileText = (url: string) =>
  [
    `![pixel](${url}/pixel.png) ![by reference][leak] ![own](/api/v1/session)`,
    `[script](javascript:alert(1)) [data](data:text/html,hi) [relative](${url.slice(5)}/r)`,
    `<img src="${url}/img" onerror="alert(1)"> <iframe src="${url}/frame"></iframe>`,
    `<script src="${url}/script"></script> <style>@import "${url}/style";</style>`,
    `<link rel="prefetch" href="${url}/link"> <meta http-equiv="refresh" content="0;${url}">`,
    hostileSvg(url),
    `[leak]: ${url}/reference.png`,
  ].join("\n\n");

test("hostile Markdown, HTML and SVG cause no outside request", async ({
  page,
  model,
  company,
  outside,
}) => {
  const hostile = hostileText(outside.url);
  company.write("hostile.md", hostile);
  await model.plays(calls("file_read", { path: "hostile.md" }), {
    ...calls("file_write", { path: "copy.html", content: hostile }),
    text: hostile,
  });
  await page.goto("/");
  await page.locator("input[type=file]").setInputFiles({
    name: "picture.svg",
    mimeType: "image/svg+xml",
    buffer: Buffer.from(hostileSvg(outside.url)),
  });
  await page.getByRole("button", { name: "Remove picture.svg" }).waitFor();
  await messageBox(page).fill(hostile);
  await page.getByRole("button", { name: "Send" }).click();
  await page.locator("[data-pending-change]").waitFor();
  await page.getByText("file_read").click();
  await page.getByText("Result", { exact: true }).waitFor();

  const download = page.waitForEvent("download");
  await messages(page).getByRole("link", { name: "picture.svg" }).click();
  expect((await download).suggestedFilename()).toBe("picture.svg");

  await expect(messages(page).locator("img, iframe, script, link, meta, image")).toHaveCount(0);
  await expect(page.locator(".markdown a")).toHaveText(["pixel", "by reference"]);
  await expect(page.locator(".markdown")).toContainText("<script src=");
  expect(outside.requests).toEqual([]);
});

test("a link in an answer opens apart, and tells its site nothing", async ({
  page,
  model,
  outside,
}) => {
  await model.plays(says(`See [the docs](${outside.url}/docs).`));
  await ask(page, "Where?");
  const link = page.getByRole("link", { name: "the docs" });
  await expect(link).toHaveAttribute("target", "_blank");
  await expect(link).toHaveAttribute("rel", "noreferrer");
});

test.describe("Markdown that is nested absurdly deep", () => {
  test.use({ expectedErrors: /Maximum call stack/ });

  test("leaves the conversation readable", async ({ page, model }) => {
    await model.plays(says(`${">".repeat(5_000)} deep\n\nThe **end**.`));
    await ask(page, "Hi");
    await expect(page.getByText("The end.")).toBeVisible();
    await expect(page.getByText(/^>+ deep/)).toBeVisible();
  });
});

test.describe("should markup ever get through", () => {
  test.use({ expectedErrors: /Content Security Policy|Policy violation/ });

  test("the policy still stops its requests and scripts", async ({ page, outside }) => {
    await page.goto("/");
    const stopped = await page.evaluate((url) => {
      const directives = new Set<string>();
      document.body.insertAdjacentHTML("beforeend", `<img src="${url}/i" onerror="alert(1)">`);
      fetch(url).catch(() => {});
      return new Promise<string[]>((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => {
          if (directives.add(event.effectiveDirective).size === 3) resolve([...directives].sort());
        });
      });
    }, outside.url);
    expect(stopped).toEqual(["connect-src", "img-src", "script-src-attr"]);
    expect(outside.requests).toEqual([]);
  });
});

test("another website cannot act with the person's cookie", async ({
  browser,
  context,
  server,
  outside,
}) => {
  // Another port of the same host is the same site, so the browser does send the cookie.
  const visitor = await browser.newContext({ storageState: await context.storageState() });
  const page = await visitor.newPage();
  await page.goto(outside.url);
  const answer = page.waitForResponse(`${server.url}/api/v1/conversations`);
  await page.evaluate(
    (url) =>
      void fetch(url, { method: "POST", mode: "no-cors", credentials: "include", body: "{}" }),
    `${server.url}/api/v1/conversations`,
  );
  expect((await answer).status()).toBe(403);
  expect((await server.api.GET("/conversations")).data?.items).toEqual([]);
  await visitor.close();
});

test("Enter in the message box never approves", async ({ page, server, model }) => {
  await model.plays({ ...calls("file_write", { path: "new.md", content: "Hi" }), held: true });
  await ask(page, "Write it");
  await expect(messageBox(page)).toBeFocused();
  await expect.poll(model.requests).toHaveLength(1);
  await model.release();
  const card = page.locator("[data-pending-change]");
  while (!(await card.isVisible())) await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await messageBox(page).press("Enter");

  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByText("You stopped the run.")).toBeVisible();
  expect((await server.api.GET("/changes")).data?.items).toMatchObject([{ state: "cancelled" }]);
});
