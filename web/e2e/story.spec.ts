// The main job, end to end: two proposals, an edit, two approvals and an undo.

import type { Locator, Page } from "@playwright/test";
import { calls, expect, expectAccessible, RUNBOOK, says, test } from "./support";
import { messageBox } from "./support/chat";
import type { Company } from "./support/company";

const REQUEST = "Order 1042 has the wrong address. Fix it, and add the case to the runbook.";
const LAST_CASE = "- 1017: a parcel was sent twice.\n";
const NEW_CASE = "- 1042: the address was wrong.\n";
const update = (address: string) => `UPDATE orders SET address = '${address}' WHERE id = 1042`;

const BEFORE = { address: "12 Elm Street, Bristol", runbook: RUNBOOK };
const AFTER = { address: "21 Elm Row, Bristol", runbook: RUNBOOK + NEW_CASE };
const UNDONE = { ...AFTER, runbook: RUNBOOK };

function stateOf(company: Company) {
  const [order] = company.sql("SELECT address FROM orders WHERE id = 1042");
  return { address: order?.address, runbook: company.read("runbook.md") };
}

function cardsOn(page: Page) {
  const waiting = page.locator("[data-pending-change]");
  return {
    row: waiting.filter({ hasText: "sql_change" }),
    file: waiting.filter({ hasText: "runbook.md" }),
    undoFile: page
      .getByRole("article", { name: /runbook\.md/ })
      .getByRole("button", { name: "Undo", exact: true }),
  };
}

test.beforeEach(async ({ page, model }) => {
  const fix = { statements: [update("21 Elm Street, Bristol")], max_rows: 1 };
  const addition = { path: "runbook.md", old: LAST_CASE, new: LAST_CASE + NEW_CASE };
  await model.plays(
    calls("sql_query", { sql: "SELECT * FROM orders WHERE id = 1042" }),
    calls("file_read", { path: "runbook.md" }),
    {
      calls: [
        { tool: "sql_change", arguments: fix },
        { tool: "file_edit", arguments: addition },
      ],
    },
    says("Both are done."),
  );
  await page.goto("/");
});

test("by mouse", async ({ page, company }) => {
  const { row, file, undoFile } = cardsOn(page);
  await messageBox(page).fill(REQUEST);
  await page.getByRole("button", { name: "Send" }).click();
  await expect(row).toContainText("12 Elm Street");
  await expect(row).toContainText("21 Elm Street");
  await expect(file).toContainText("the address was wrong");
  await expect(row.getByRole("heading").first()).toBeInViewport();
  await expectAccessible(page);

  await row.getByRole("button", { name: "Edit" }).click();
  await row.getByRole("textbox", { name: "statements" }).fill(update(AFTER.address));
  await row.getByRole("button", { name: "Save edit" }).click();
  await expect(row.getByRole("button", { name: "Allow once" })).toBeVisible();
  expect(stateOf(company)).toEqual(BEFORE);

  await row.getByRole("button", { name: "Allow once" }).click();
  await file.getByRole("button", { name: "Allow once" }).click();
  await expect(page.getByText("Both are done.")).toBeInViewport();
  expect(stateOf(company)).toEqual(AFTER);

  await page.reload();
  await undoFile.click();
  await file.getByRole("button", { name: "Allow once" }).click();
  await expect.poll(() => stateOf(company)).toEqual(UNDONE);
});

test("by keyboard alone", async ({ page, company }) => {
  const { row, file, undoFile } = cardsOn(page);
  const { keyboard } = page;

  async function tabBackTo(target: Locator) {
    await target.waitFor();
    while (!(await target.evaluate((element) => element === document.activeElement))) {
      await keyboard.press("Shift+Tab");
    }
  }

  /** Enter acts once the card has had the focus for a moment, and its hint then appears. */
  async function allow(card: Locator) {
    await expect(card).toBeFocused();
    const hint = card.getByRole("button", { name: "Allow once" }).locator("kbd");
    await expect(hint).toBeVisible();
    await keyboard.press("Enter");
  }

  await expect(messageBox(page)).toBeFocused();
  await keyboard.type(REQUEST);
  await keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Allow once" })).toHaveCount(2);
  await tabBackTo(page.getByRole("button", { name: "Review" }));
  await keyboard.press("Enter");
  await expect(row).toBeFocused();

  await keyboard.press("e");
  await expect(row.getByRole("textbox", { name: "statements" })).toBeFocused();
  await keyboard.press("ControlOrMeta+a");
  await keyboard.type(update(AFTER.address));
  await keyboard.press("ControlOrMeta+Enter");
  await allow(row);
  await allow(file);
  await expect(page.getByText("Both are done.")).toBeVisible();
  await expect(messageBox(page)).toBeFocused();
  expect(stateOf(company)).toEqual(AFTER);

  await tabBackTo(undoFile);
  await keyboard.press("Enter");
  await allow(file);
  await expect.poll(() => stateOf(company)).toEqual(UNDONE);
});
