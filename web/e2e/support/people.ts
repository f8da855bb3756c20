// For tests in which more than one person, or more than one browser, takes part.

import type { Page } from "@playwright/test";
import { test as base, expect } from ".";
import { serveBundle } from "./bundle";
import type { Server } from "./server";
import { watchForFaults } from "./watch";

export const PASSWORD = "plum tree by the weir";

export const test = base.extend<{ newBrowser: () => Promise<Page> }>({
  /** Opens a browser that shares nothing with the others, and is not signed in. */
  async newBrowser({ browser, server }, use) {
    const opened: { page: Page; faults: string[] }[] = [];
    await use(async () => {
      const context = await browser.newContext({ baseURL: server.url });
      const faults = await watchForFaults(context, server.url);
      if (process.env.E2E_BUNDLE) await serveBundle(context, server.url, process.env.E2E_BUNDLE);
      const page = await context.newPage();
      opened.push({ page, faults });
      return page;
    });
    for (const { page } of opened) await page.context().close();
    expect(opened.flatMap(({ faults }) => faults)).toEqual([]);
  },
});

export const accountButton = (page: Page, name: string) =>
  page.getByRole("button", { name: `Account: ${name}`, exact: true });

/** Adds a user, and signs them in on the page. */
export async function signInAsNew(page: Page, server: Server, name: string, role: string) {
  server.run("user", "add", name, "--role", role);
  await page.goto(server.run("user", "recover", name));
  await expect(accountButton(page, name)).toBeVisible();
}

export async function signInWithPassword(page: Page, name: string, password = PASSWORD) {
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
}
