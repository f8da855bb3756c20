import type { Locator } from "@playwright/test";
import { expect, expectAccessible, test } from "./support";
import { button, cardOf, propose, proposeFile, proposeSql } from "./support/changes";

const numbered = (total: number, word: string) =>
  Array.from({ length: total }, (_, at) => `${word} number ${at + 1}\n`).join("");

async function expectAtEnd(diff: Locator, text: string) {
  await expect(async () => {
    await diff.press("End");
    await expect(diff.getByText(text)).toBeInViewport({ timeout: 1_000 });
  }).toPass();
}

test("text emphasises the changed words, and folds what is unchanged", async ({
  page,
  server,
  company,
}) => {
  company.write("list.md", numbered(40, "Line"));
  const edit = { path: "list.md", old: "Line number 20\n", new: "Line count 20\n" };
  await page.goto(`/changes/${(await propose(server, "file_edit", edit)).id}`);
  const diff = page.getByRole("region", { name: "Changes to list.md" });
  await expect(diff.locator("mark")).toHaveText(["number", "count"]);
  await expect(diff.getByText("Line number 16")).toBeHidden();
  await expectAccessible(page);
  await button(diff, "Show 16 unchanged lines").click();
  await expect(diff.getByText("Line number 16")).toBeVisible();
  await expect(button(diff, "Show 17 unchanged lines")).toBeVisible();
});

test("a rewrite of 10,000 lines can be read to its end", async ({ page, server, company }) => {
  company.write("big.md", numbered(10_000, "Old"));
  await page.goto(`/changes/${(await proposeFile(server, "big.md", numbered(10_000, "New"))).id}`);
  await expect(page.getByRole("img", { name: "10,000 lines added" })).toBeVisible();
  await expectAtEnd(page.getByRole("region", { name: "Changes to big.md" }), "New number 10000");
  await page.getByText("Exact arguments").click();
  await expect(page.getByRole("region", { name: "Exact arguments" })).toContainText("number 10000");
});

test("hidden characters are shown, and markup stays text", async ({ page, server }) => {
  const content = "pay\u202Egnp.exe zero\u200Bwidth tag\u{E0041} <img src=//example.com/a.png>\n";
  await page.goto(`/changes/${(await proposeFile(server, "a\u200Db.md", content)).id}`);
  const shown = "payU+202Egnp.exe zeroU+200Bwidth tagU+E0041 <img src=//example.com/a.png>";
  await expect(page.getByRole("region", { name: "Changes to" })).toContainText(shown);
  await expect(page.getByRole("region", { name: "Exact arguments" })).toContainText(shown);
  expect(await page.getByRole("article").textContent()).not.toMatch(/\p{Cf}/u);
  await expectAccessible(page);

  await button(page, "Edit").click();
  await expect(page.getByLabel("content")).toHaveAccessibleDescription(
    "Holds hidden characters: U+202E, U+200B, U+E0041",
  );
});

test("a missing last line break is shown", async ({ page, server, company }) => {
  company.write("a.txt", "one\ntwo\n");
  const edit = { path: "a.txt", old: "two\n", new: "three" };
  await page.goto(`/changes/${(await propose(server, "file_edit", edit)).id}`);
  await expect(page.locator("[data-line=added]")).toContainText("no line break at the end");
});

test("fields show their old and new values", async ({ page, server }) => {
  const { id } = await propose(server, "file_move", { from: "runbook.md", to: "orders.md" });
  await page.goto(`/changes/${id}`);
  await expect(page.locator("[data-value]")).toHaveText(["−runbook.md", "+orders.md"]);
  await expectAccessible(page);
});

test("rows show their changed cells, and NULL is not empty text", async ({ page, server }) => {
  const { id } = await proposeSql(
    server,
    "UPDATE orders SET address = NULL, status = '' WHERE id = 1042",
  );
  await page.goto(`/changes/${id}`);
  await expect(page.getByRole("cell")).toHaveText([
    "1042",
    "−12 Elm Street, Bristol+NULL",
    "−packing+empty",
  ]);
  await expectAccessible(page);
});

test("a wide table of 1,000 rows can be read to its end, on a phone too", async ({
  page,
  server,
  company,
}) => {
  const columns = Array.from({ length: 40 }, (_, at) => `c${at} TEXT DEFAULT 'value ${at}'`);
  company.sql(`CREATE TABLE wide (id INTEGER PRIMARY KEY, ${columns.join(", ")})`);
  company.sql(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000)
    INSERT INTO wide (id) SELECT i FROM n`);
  const { id } = await proposeSql(server, "DELETE FROM wide WHERE id > 0");
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto(`/changes/${id}`);
  await expect(page.getByText("1,000 rows deleted")).toBeVisible();
  await expectAtEnd(page.getByRole("region", { name: "Changes to wide" }), "1000");
  await expect(page.locator("th")).toHaveCount(41);
  expect((await cardOf(page, /wide/).boundingBox())?.width).toBeLessThan(390);
});
