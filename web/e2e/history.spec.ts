import { expect, expectAccessible, test } from "./support";
import { approve, button, cardOf, deny, ledger, proposeFile } from "./support/changes";

test("history shows each receipt, and filters by state", async ({ page, server }) => {
  await approve(server, await proposeFile(server, "a.md"));
  await deny(server, await proposeFile(server, "b.md"));
  await proposeFile(server, "c.md");
  await page.goto("/history");
  const sentences = page.getByRole("article").getByRole("heading");
  await expect(sentences).toHaveText(["Create b.md", "Created a.md."]);
  await expectAccessible(page);

  await page.getByLabel("State").selectOption("Denied");
  await expect(page).toHaveURL("/history?state=denied");
  await page.reload();
  await expect(sentences).toHaveText(["Create b.md"]);
  await page.getByLabel("State").selectOption("Failed");
  await expect(page.getByText("No failed changes")).toBeVisible();
});

test("Undo and Plan again show their new change right there", async ({ page, server, company }) => {
  await approve(server, await proposeFile(server, "a.md"));
  const stale = await proposeFile(server, "b.md");
  company.write("b.md", "Somebody was quicker.\n");
  await approve(server, stale);
  await page.goto("/history");

  await button(page, "Undo").click();
  await button(cardOf(page, "Undo Delete a.md"), "Allow once").click();
  await expect(cardOf(page, "Created a.md.").getByRole("status")).toHaveText("Undone");
  await button(page, "Plan again").click();
  await expect(cardOf(page, "Edit b.md")).toContainText("Somebody was quicker.");
  expect(await ledger(server)).toEqual([
    "applied: Create a.md",
    "stale: Create b.md",
    "applied: Delete a.md",
    "pending: Edit b.md",
  ]);
});

test("older changes come a page at a time", async ({ page, server }) => {
  for (let at = 1; at <= 52; at++) await deny(server, await proposeFile(server, `${at}.md`));
  await page.goto("/history");
  await expect(page.getByRole("article")).toHaveCount(50);
  await button(page, "Show older").click();
  await expect(page.getByRole("article")).toHaveCount(52);
  await expect(button(page, "Show older")).toBeHidden();
});
