import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { calls, expect, expectAccessible, says } from "./support";
import { ask } from "./support/chat";
import { test as base, signInAsNew } from "./support/people";

const TOKEN = "a-members-own-token";

const test = base.extend<{ jira: string }>({
  /** Adds a source `jira`, whose server knows one person. */
  async jira({ server }, use) {
    const jira = createServer((request, response) => {
      const known = request.headers.authorization === `Bearer ${TOKEN}`;
      response.writeHead(known ? 200 : 401, { "content-type": "application/json" });
      response.end(JSON.stringify(known ? { name: "member", displayName: "A Member" } : {}));
    });
    await once(jira.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${(jira.address() as AddressInfo).port}`;
    await server.api.PATCH("/sources/{name}", {
      params: { path: { name: "jira" } },
      body: { kind: "jira", settings: { url, edition: "data-center" } },
    });
    await use("jira");
    jira.close();
  },
});

test("someone without a token is led to where they add one", async ({
  page,
  server,
  model,
  jira,
}) => {
  await signInAsNew(page, server, "member", "member");
  await model.plays(calls("jira_get_issue", { key: "OPS-7" }), says("You have no credential."));
  await ask(page, "What is OPS-7 about?");
  await page.getByRole("link", { name: `Add your credential for ${jira}` }).click();
  await page.getByRole("button", { name: `Add your credential for ${jira}` }).click();

  const form = page.getByRole("dialog");
  await form.getByLabel("Token").fill("a-mistyped-token");
  await form.getByRole("button", { name: "Save", exact: true }).click();
  await expect(form.getByRole("alert")).toContainText("did not accept the credential");
  await form.getByLabel("Token").fill(TOKEN);
  await form.getByRole("button", { name: "Test" }).click();
  await expect(form.getByRole("status")).toContainText("A Member");
  await form.getByRole("button", { name: "Save", exact: true }).click();

  await expect(page.getByRole("button", { name: /^Replace your credential/ })).toBeVisible();
  await expectAccessible(page);
  expect((await server.api.GET("/sources")).data?.items[0]?.credential).toBeNull();
});

test("a source with every badge fits a phone", async ({ page, server, jira }) => {
  const body = { write: true, untrusted: true };
  await server.api.PATCH("/sources/{name}", { params: { path: { name: jira } }, body });
  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto("/settings/sources");
  const row = page.getByRole("listitem").filter({ hasText: "Needs your credential" });
  await expect(row.getByText("Write")).toBeInViewport({ ratio: 1 });
});

test("the form for a new source says whose token it asks for", async ({ page }) => {
  await page.goto("/settings/sources");
  await page.getByRole("button", { name: /^Jira/ }).click();
  await expect(page.getByLabel("Token")).toHaveAccessibleDescription(/^Only for you/);
});

test("under the two-person rule a card names whom it waits for", async ({
  page,
  server,
  model,
}) => {
  await page.goto("/settings/sources/notes");
  await page.getByRole("switch", { name: "Two-person rule" }).click();
  const notes = { params: { path: { name: "notes" } } };
  await expect
    .poll(async () => (await server.api.GET("/sources/{name}", notes)).data?.two_person)
    .toBe(true);

  await model.plays(calls("file_delete", { path: "runbook.md" }));
  await page.goto("/");
  await ask(page, "Delete the runbook.");
  await expect(page.getByText("a second approver. This workspace has none yet")).toBeVisible();

  server.run("user", "add", "Ava", "--role", "approver");
  await page.reload();
  await expect(page.getByText("Waiting for Ava")).toBeVisible();
  await expect(page.getByRole("button", { name: /^Allow once/ })).toHaveCount(0);
});

test("a source says when the owner has switched its kind of change off", async ({ page }) => {
  await page.goto("/settings/sources");
  await page.getByRole("switch", { name: "Changes to Folder sources" }).click();
  await expectAccessible(page);
  await page.getByRole("link", { name: "notes" }).click();
  await expect(page.getByText("Changes to this kind of source are off")).toBeVisible();
});
