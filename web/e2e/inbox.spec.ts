import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./support";
import {
  button,
  cardOf,
  deny,
  expectEnterActs,
  ledger,
  proposeFile,
  withoutUpdates,
} from "./support/changes";

const rows = (page: Page, name = "Waiting") => page.getByRole("list", { name }).getByRole("link");

test("the inbox is live, and what arrives does not replace what is being read", async ({
  page,
  server,
}) => {
  await page.goto("/inbox");
  await expect(page.getByRole("heading", { name: "Nothing is waiting" })).toBeVisible();
  await expectAccessible(page);
  const first = await proposeFile(server, "a.md");
  await expect(cardOf(page, "Create a.md")).toBeVisible();
  await proposeFile(server, "b.md");
  await expect(rows(page)).toHaveText([/b\.md/, /a\.md/]);
  await deny(server, first);
  await expect(rows(page)).toHaveText([/b\.md/]);
  await expect(cardOf(page, "Create a.md")).toContainText("Denied by you.");
});

test("the keyboard works through the inbox, which moves on after each decision", async ({
  page,
  server,
}) => {
  for (const name of ["a.md", "b.md", "c.md"]) await proposeFile(server, name);
  await page.goto("/inbox");
  await expect(cardOf(page, "Create c.md")).toBeFocused();
  await page.keyboard.press("j");
  await expectEnterActs(cardOf(page, "Create b.md"));
  await page.keyboard.press("Enter");
  await expect(cardOf(page, "Create a.md")).toBeFocused();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Enter");
  await expectEnterActs(cardOf(page, "Create c.md"));
  await expect(rows(page, "Just decided")).toHaveText([/a\.md.*Denied/, /b\.md.*Applied/]);
  await expectAccessible(page);

  await rows(page).focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(button(cardOf(page, "Create b.md"), "Undo")).toBeVisible();
  await expect(rows(page, "Just decided").last()).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(cardOf(page, "Create b.md")).toBeFocused();
  expect(await ledger(server)).toEqual([
    "denied: Create a.md",
    "applied: Create b.md",
    "pending: Create c.md",
  ]);
});

test("a held Enter approves one change, and not the next", async ({ page, server }) => {
  for (const name of ["a.md", "b.md"]) await proposeFile(server, name);
  await page.clock.install();
  await page.goto("/inbox");
  await expectEnterActs(cardOf(page, "Create b.md"));
  await page.keyboard.down("Enter");
  await expectEnterActs(cardOf(page, "Create a.md"));
  await page.keyboard.down("Enter");
  await page.clock.runFor(1_000);
  await expect(button(page, "Allow once")).toBeEnabled();
  expect(await ledger(server)).toEqual(["pending: Create a.md", "applied: Create b.md"]);
});

test("keys and clicks that come as a card appears approve nothing", async ({ page, server }) => {
  for (const name of ["a.md", "b.md"]) await proposeFile(server, name);
  await page.clock.install();
  await page.goto("/inbox");
  await expectEnterActs(cardOf(page, "Create b.md"));
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.keyboard.press("j");
  await expect(async () => {
    await page.clock.runFor(20);
    await expect(cardOf(page, "Create a.md")).toBeFocused({ timeout: 50 });
  }).toPass({ intervals: [50] });

  await button(page, "Allow once").dispatchEvent("click");
  for (let presses = 0; presses < 10; presses++) {
    await page.keyboard.press("Enter");
    await page.clock.runFor(300);
  }
  await page.clock.resume();
  await expectEnterActs(cardOf(page, "Create a.md"));
  expect(await ledger(server)).toEqual(["pending: Create a.md", "pending: Create b.md"]);
});

test("the inbox stays on a change that went wrong", async ({ page, server, company }) => {
  for (const name of ["a.md", "b.md"]) await proposeFile(server, name);
  company.write("b.md", "Somebody was quicker.");
  await page.goto("/inbox");
  await button(page, "Allow once").click();
  await expect(rows(page, "Just decided")).toHaveText([/b\.md.*Stale/]);
  await expect(button(cardOf(page, "Create b.md"), "Plan again")).toBeVisible();
});

test("on a phone, the list and the card take turns", async ({ page, server }) => {
  await proposeFile(server, "a.md");
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto("/inbox");
  await rows(page).click();
  await expect(button(page, "Allow once")).toBeEnabled();
  await expect(rows(page)).toBeHidden();
  await expectAccessible(page);
  await page.getByRole("link", { name: "All waiting" }).click();
  await expect(rows(page)).toBeVisible();
});

test.describe("when the list cannot be loaded", () => {
  test.use({ expectedErrors: /status of 500/ });

  for (const path of ["/inbox", "/history"]) {
    test(`${path} says why, and tries again`, async ({ page }) => {
      const failure = { status: 500, json: { detail: "The disk is full." } };
      await withoutUpdates(page);
      await page.route("**/changes/summaries*", (route) => route.fulfill(failure));
      await page.goto(path);
      await expect(page.getByRole("alert")).toContainText("The disk is full.");
      await page.unroute("**/changes/summaries*");
      await button(page, "Try again").click();
      await expect(page.getByText(/Nothing is waiting|No changes yet/)).toBeVisible();
    });
  }
});
