import type { Page } from "@playwright/test";
import { expect, expectAccessible, RUNBOOK, test } from "./support";
import {
  ADD_CASE,
  approve,
  button,
  byId,
  cardOf,
  deny,
  expectEnterActs,
  ledger,
  propose,
  proposeFile,
  proposeSql,
  withoutUpdates,
} from "./support/changes";

const EDITED_RUNBOOK = `${RUNBOOK}- 1042: the address was wrong.\n`;

test("a card says what would happen, as whom, and why it asks", async ({ page, server }) => {
  const { id } = await propose(server, "file_edit", ADD_CASE);
  await page.goto(`/changes/${id}`);
  const card = cardOf(page, "Edit runbook.md");
  await expect(card.getByRole("definition")).toHaveText([
    "file_edit",
    "notes",
    "The workspace's",
    /^You, /,
  ]);
  await expect(card).toContainText("Asks because the mode is Ask.");
  await expect(card).toContainText("Can be undone");
  const json = await card.getByRole("region", { name: "Exact arguments" }).textContent();
  expect(JSON.parse(json ?? "")).toEqual(ADD_CASE);

  const grant = button(card, "Allow for this conversation");
  await expect(grant).toBeDisabled();
  await expect(grant).toHaveAccessibleDescription(/not part of a conversation/);
  await expectEnterActs(card);
  await expectAccessible(page);
});

test("a change is approved, read back and undone", async ({ page, server, company }) => {
  const { id } = await propose(server, "file_edit", ADD_CASE);
  await page.goto(`/changes/${id}`);
  await button(page, "Allow once").click();
  await expect(page.getByText("Edited runbook.md.")).toBeVisible();
  expect(company.read("runbook.md")).toBe(EDITED_RUNBOOK);

  await button(page, "Undo").click();
  const undo = cardOf(page, "Undo Edit runbook.md");
  await expect(undo.getByRole("link", { name: "the original change" })).toHaveAttribute(
    "href",
    `/changes/${id}`,
  );
  await expect(button(undo, "Edit")).toBeHidden();
  expect(company.read("runbook.md")).toBe(EDITED_RUNBOOK);
  await expectEnterActs(undo);
  await page.keyboard.press("Enter");
  await expect(page.getByText("This was later undone.")).toBeVisible();
  expect(company.read("runbook.md")).toBe(RUNBOOK);
  await expectAccessible(page);
});

test("Esc denies, with a reason, and a second Esc goes back", async ({ page, server }) => {
  const { id } = await proposeFile(server, "new.md");
  await page.goto(`/changes/${id}`);
  const card = cardOf(page, "Create new.md");
  await expect(card).toBeFocused();
  await page.keyboard.press("Escape");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await expect(button(card, "Allow once")).toBeVisible();

  await page.keyboard.press("Escape");
  await page.keyboard.type("Ask Ada, and wait");
  await page.keyboard.press("Enter");
  await expect(card).toContainText("Denied by you. Nothing was changed.");
  await expect(card.getByRole("blockquote")).toHaveText("Ask Ada, and wait");
});

test("approving again shows the outcome and repeats nothing", async ({ page, server, company }) => {
  const change = await proposeSql(server, "INSERT INTO orders (customer) VALUES ('Mei')");
  await withoutUpdates(page);
  await page.goto(`/changes/${change.id}`);
  await expect(button(page, "Allow once")).toBeEnabled();
  await approve(server, change);
  await button(page, "Allow once").click();
  const receipt = page.getByText("Inserted 1 row into orders (new id 1044).");
  await expect(receipt).toBeVisible();

  await page.reload();
  await expect(receipt).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(button(page, "Allow once")).toBeHidden();
  expect(company.sql("SELECT id FROM orders WHERE customer = 'Mei'")).toEqual([{ id: 1044 }]);
});

test("a decision that comes too late is explained, and the card catches up", async ({
  page,
  server,
}) => {
  const change = await proposeFile(server, "new.md");
  await withoutUpdates(page);
  await page.goto(`/changes/${change.id}`);
  await expect(button(page, "Allow once")).toBeEnabled();
  await deny(server, change);
  await button(page, "Allow once").click();
  await expect(page.getByRole("alert")).toHaveText(
    "That did not go through. This change is already denied.",
  );
  await expect(page.getByRole("article").getByRole("status")).toHaveText("Denied");
});

test("a stale change writes nothing, and is planned again in place", async ({
  page,
  server,
  company,
}) => {
  const { id } = await propose(server, "file_edit", ADD_CASE);
  company.write("runbook.md", `Draft\n${RUNBOOK}`);
  await page.goto(`/changes/${id}`);
  await button(page, "Allow once").click();
  await expect(page.getByText("Its target changed while it waited")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Plan again").click();
  await button(page, "Allow once").click();
  await expect(page.getByText("Edited runbook.md.")).toBeVisible();
  expect(company.read("runbook.md")).toBe(`Draft\n${EDITED_RUNBOOK}`);
});

test("a warning is shown, and a failure is in the system's words", async ({
  page,
  server,
  company,
}) => {
  company.sql(`CREATE TRIGGER frozen BEFORE UPDATE ON orders
    BEGIN SELECT RAISE(ABORT, 'Orders are frozen for the audit'); END`);
  const { id } = await proposeSql(server, "UPDATE orders SET status = 'held' WHERE id = 1042");
  await page.goto(`/changes/${id}`);
  await expect(page.getByText("The trigger frozen may run.")).toBeVisible();
  await button(page, "Allow once").click();
  await expect(page.getByRole("blockquote")).toContainText("Orders are frozen for the audit");
  await expect(button(page, "Plan again")).toBeVisible();
});

test("a change with no way back says so", async ({ page, server, company }) => {
  company.sql(`CREATE TRIGGER tidy AFTER UPDATE ON orders
    BEGIN DELETE FROM orders WHERE status = 'new'; END`);
  const { id } = await proposeSql(server, "UPDATE orders SET status = 'held' WHERE id = 1042");
  await page.goto(`/changes/${id}`);
  await expect(page.getByText("Cannot be undone")).toBeVisible();
});

test("a waiting card follows what happens elsewhere", async ({ page, server }) => {
  const { id } = await proposeFile(server, "new.md");
  await page.goto(`/changes/${id}`);
  await expect(button(page, "Allow once")).toBeVisible();
  const body = { arguments: { path: "other.md", content: "Hi" } };
  await server.api.POST("/changes/{id}/edit", { ...byId(id), body });
  await expect(cardOf(page, "Create new.md")).toContainText("this version never ran");
  await expect(button(cardOf(page, "Create other.md"), "Allow once")).toBeVisible();

  await server.api.PATCH("/sources/{name}", {
    params: { path: { name: "notes" } },
    body: { write: false },
  });
  await expect(cardOf(page, "Create other.md").getByRole("status")).toHaveText("Cancelled");
});

test.describe("for a member", () => {
  test.use({ signedIn: false });

  test("a card waits for an approver, and can only be withdrawn or edited", async ({
    page,
    server,
  }) => {
    server.run("user", "add", "mei", "--role", "member");
    const headers = { authorization: `Bearer ${server.run("token", "create", "--user", "mei")}` };
    await page.setExtraHTTPHeaders(headers);
    const data = { path: "new.md", content: "Hello" };
    await page.request.post("/api/v1/tools/file_write", { headers, data });
    await page.goto("/inbox");
    const card = cardOf(page, "Create new.md");
    await expect(card.locator("footer")).toContainText(/Waiting for owner.*Expires \w/);
    await expect(card.locator("footer").getByRole("button")).toHaveText([/Withdraw/, /Edit/]);
    await expectAccessible(page);
    expect(await ledger(server)).toEqual(["pending: Create new.md"]);
  });
});

// A lost answer or half an hour cannot be had on demand, so these alter what the server says.
test.describe("in a state that takes an accident or a long wait", () => {
  async function showAs(page: Page, id: string, altered: object, can: object) {
    await page.route(`**/changes/${id}/standing`, async (route) => {
      const real = await (await route.fetch()).json();
      const abilities = { ...real.can, approve: false, deny: false, edit: false, ...can };
      await route.fulfill({ json: { ...real, ...altered, can: abilities } });
    });
    await page.goto(`/changes/${id}`);
  }

  test.afterEach(({ page }) => page.unrouteAll({ behavior: "ignoreErrors" }));

  for (const [answer, applied] of [
    ["It was applied", true],
    ["It was not", false],
  ] as const) {
    test(`an unknown outcome is settled with "${answer}"`, async ({ page, server }) => {
      const { id } = await proposeFile(server, "new.md");
      await showAs(page, id, { state: "unknown" }, { settle: true });
      await expect(page.getByText("Check notes, and say what happened.")).toBeVisible();
      const request = page.waitForRequest(`**/changes/${id}/settle`);
      await button(page, answer).click();
      expect((await request).postDataJSON()).toEqual({ applied });
    });
  }

  test("an expired change offers a new plan", async ({ page, server }) => {
    const { id } = await proposeFile(server, "new.md");
    await showAs(page, id, { state: "expired" }, { plan_again: true });
    await expect(page.getByText("Nobody decided in time.")).toBeVisible();
    await expect(button(page, "Plan again")).toBeVisible();
  });

  test("a result that differs from the plan says how", async ({ page, server }) => {
    const { id } = await proposeFile(server, "new.md");
    const receipt = { summary: "Created new.md.", differs: "Its owner is another." };
    await showAs(page, id, { state: "applied", receipt }, {});
    await expect(page.getByText("differs from the plan. Its owner is another.")).toBeVisible();
  });
});

test("an address that names no change says so", async ({ page }) => {
  await page.goto("/changes/01900000-0000-7000-8000-000000000000");
  await expect(page.getByText("There is nothing at this address")).toBeVisible();
});
