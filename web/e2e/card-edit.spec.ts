import { expect, expectAccessible, test } from "./support";
import {
  button,
  cardOf,
  deny,
  expectEnterActs,
  ledger,
  proposeFile,
  proposeSql,
} from "./support/changes";

test("an edit is previewed as it is typed, and still needs approval", async ({
  page,
  server,
  company,
}) => {
  const { id } = await proposeFile(server, "new.md", "One\n");
  await page.goto(`/changes/${id}`);
  await expect(cardOf(page, "Create new.md")).toBeFocused();
  await page.keyboard.press("e");
  await expect(button(page, "Save edit")).toBeDisabled();
  await page.getByLabel("content").fill("One\nTwo\n");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText("Two");
  await expectAccessible(page);

  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Enter");
  await expect(page).not.toHaveURL(`/changes/${id}`);
  await expectEnterActs(cardOf(page, "Create new.md"));
  expect(await ledger(server)).toEqual(["superseded: Create new.md", "pending: Create new.md"]);
  await page.keyboard.press("Enter");
  await expect(page.getByText("Created new.md.")).toBeVisible();
  expect(company.read("new.md")).toBe("One\nTwo\n");
});

test("SQL is edited statement by statement, and a mistake is named", async ({ page, server }) => {
  const { id } = await proposeSql(server, "UPDATE orders SET status = 'held' WHERE id = 1042");
  await page.goto(`/changes/${id}`);
  await button(page, "Edit").click();
  await button(page, "Add to statements").click();
  const second = page.getByRole("textbox", { name: "statements 2" });
  await second.fill("DELETE FROM orderz WHERE id = 1043");
  await expect(page.getByRole("alert")).toContainText("orderz");
  await expect(button(page, "Save edit")).toBeDisabled();

  await second.fill("DELETE FROM orders WHERE id = 1043");
  await button(page, "Remove statements 1").click();
  await expect(page.getByText("Preview: Delete 1 row from orders")).toBeVisible();
  await button(page, "Save edit").click();
  await expect(cardOf(page, "Delete 1 row from orders")).toContainText("An edit of");
});

test("all the arguments can be edited as JSON", async ({ page, server }) => {
  const { id } = await proposeFile(server, "new.md");
  await page.goto(`/changes/${id}`);
  await button(page, "Edit").click();
  await button(page, "Edit as JSON").click();
  await page.getByLabel("Arguments as JSON").fill('{"path": "other.md"');
  await expect(page.getByRole("alert")).toContainText("This is not valid JSON.");
  await page.getByLabel("Arguments as JSON").fill('{"path": "other.md"}');
  await expect(page.getByRole("alert")).toContainText("content");
  await page.getByLabel("Arguments as JSON").fill('{"path": "other.md", "content": "Hi"}');
  await button(page, "Edit as fields").click();
  await expect(page.getByLabel("path")).toHaveValue("other.md");
  await button(page, "Cancel").click();
  await expect(button(cardOf(page, "Create new.md"), "Allow once")).toBeVisible();
});

test("an edit keeps CRLF line ends", async ({ page, server, company }) => {
  const { id } = await proposeFile(server, "run.bat", "one\r\ntwo\r\n");
  await page.goto(`/changes/${id}`);
  await button(page, "Edit").click();
  await page.getByLabel("content").fill("one\nthree\n");
  await button(page, "Save edit").click();
  await button(page, "Allow once").click();
  await expect(page.getByText("Created run.bat.")).toBeVisible();
  expect(company.read("run.bat")).toBe("one\r\nthree\r\n");
});

test("what was typed stays when somebody else decides first", async ({ page, server }) => {
  const change = await proposeFile(server, "new.md");
  await page.goto(`/changes/${change.id}`);
  await button(page, "Edit").click();
  await page.getByLabel("content").fill("Much work");
  await deny(server, change);
  await expect(page.getByText("Denied by you.")).toBeVisible();
  await expect(page.getByLabel("content")).toHaveValue("Much work");
});
