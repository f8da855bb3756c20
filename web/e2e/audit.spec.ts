import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./support";
import type { Server } from "./support/server";

const rows = (page: Page) =>
  page.getByRole("list", { name: "Audit records" }).getByRole("listitem");

/** Proposes a new note, and denies it. */
async function deniedNote({ api }: Server, path: string) {
  const params = { path: { name: "file_write" } };
  const { data } = await api.POST("/tools/{name}", { params, body: { path, content: "A note" } });
  if (!data || !("change" in data)) throw new Error("No change was proposed.");
  await api.POST("/changes/{id}/deny", { params: { path: { id: data.change.id } }, body: {} });
}

test("filters live in the URL, and the export follows them", async ({ page, server }) => {
  await deniedNote(server, "first.md");
  await deniedNote(server, "second.md");
  await page.goto("/settings");
  await page.getByRole("link", { name: "Audit log" }).click();
  await page.getByLabel("Action").selectOption({ label: "Change denied" });
  await page.getByLabel("Person").selectOption({ label: "owner" });
  await page.reload();
  await expect(rows(page)).toHaveText([/second\.md.*owner · API · notes/, /first\.md/]);

  await rows(page).last().locator("summary").click();
  await expectAccessible(page);
  await page.getByRole("link", { name: "All records of this change" }).click();
  await expect(rows(page)).toHaveText([/Change denied.*first\.md/, /Change proposed.*first\.md/]);

  await page.getByRole("button", { name: "Export" }).click();
  const downloading = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "CSV" }).click();
  const csv = await readFile(await (await downloading).path(), "utf8");
  expect(csv.match(/"change\.\w+"/g)).toEqual(['"change.pending"', '"change.denied"']);
});

test("a range of days includes its last day", async ({ page }) => {
  await page.goto("/settings/audit?action=source");
  await page.getByLabel("To", { exact: true }).pressSequentially("01012020");
  await expect(page).toHaveURL(/to=2020-01-01/);
  await expect(page.getByText("No records match")).toBeVisible();

  const today = await page.evaluate(() => new Date().toLocaleDateString("sv"));
  await page.getByLabel("From").fill(today);
  await page.getByLabel("To", { exact: true }).fill(today);
  await expect(rows(page)).toHaveCount(2);
  await page.getByRole("button", { name: "Clear filters" }).click();
  await expect(page.getByLabel("From")).toHaveValue("");
});

test("verifying gives a head, and checks against a saved one", async ({ page }) => {
  await page.goto("/settings/audit");
  await page.getByRole("button", { name: "Verify" }).click();
  const findings = page.getByRole("region", { name: "Verification" });
  await expect(findings).toContainText(/All \d+ records are intact\./);
  await expectAccessible(page);

  const head = await findings.locator("code").innerText();
  const saved = page.getByLabel("A head that you saved earlier");
  await saved.fill(head);
  await saved.press("Enter");
  await expect(findings).toContainText("contains your saved head");
  await saved.fill(head.replace(/^\d+/, "999"));
  await saved.press("Enter");
  await expect(findings).toContainText(/is broken\.Records \d+ to 999 were removed\./);
  await expectAccessible(page);
});
