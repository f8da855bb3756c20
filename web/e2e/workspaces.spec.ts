import { expect, expectAccessible } from "./support";
import { button, cardOf, ledger, proposeFile } from "./support/changes";
import { accountButton, signInAsNew, test } from "./support/people";

test("the switcher appears with a second workspace, and goes when it is deleted", async ({
  page,
}) => {
  const switcher = page.getByRole("button", { name: /^Workspace:/ });
  await page.goto("/settings/workspaces");
  await expect(page.getByLabel("Default mode")).toHaveValue("ask");
  await expect(switcher).toHaveCount(0);
  await button(page, "New workspace").click();
  await page.getByRole("dialog").getByLabel("Name").fill("Sales");
  await button(page, "Create workspace").click();
  await switcher.click();
  await expectAccessible(page);
  await page.getByRole("menuitemradio", { name: "Sales" }).click();
  await expect(switcher).toHaveText("Sales");

  await page.getByLabel("Default mode").selectOption("Read-only");
  await page.getByLabel("Iteration cap").fill("500");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("The owner allows up to 50 iterations");
  await expectAccessible(page);
  await page.getByLabel("Iteration cap").fill("20");
  await button(page, "Save").click();
  await expect(page.getByText("Saved.").first()).toBeVisible();
  await page.getByRole("link", { name: "New chat" }).click();
  await expect(page.getByRole("button", { name: /Read-only/ })).toBeVisible();

  await page.goBack();
  await button(page, "Delete Sales").click();
  await button(page, "Delete").click();
  await expect(page.getByLabel("Name")).toHaveValue("default");
  await expect(switcher).toHaveCount(0);
});

test("a switch in one tab leaves another tab where it is", async ({ page, context, server }) => {
  await server.api.POST("/workspaces", { body: { name: "Sales" } });
  await page.goto("/settings/workspaces");
  await expect(page.getByLabel("Name")).toHaveValue("default");
  const other = await context.newPage();
  await other.goto("/settings/workspaces");
  await button(other, "Open Sales").click();
  await expect(other.getByLabel("Name")).toHaveValue("Sales");

  await page.bringToFront();
  await page.reload();
  await page.getByLabel("Name").fill("Support");
  await button(page, "Save").click();
  await expect(button(page, "Workspace: Support")).toBeVisible();
  const { data } = await server.api.GET("/workspaces");
  expect(data?.items.map(({ name }) => name)).toEqual(["Support", "Sales"]);
});

test("a link to a change in another workspace opens there", async ({ page, server }) => {
  await server.api.POST("/workspaces", { body: { name: "Sales" } });
  const { id } = await proposeFile(server, "a.md");
  await page.goto("/settings/workspaces");
  await button(page, "Open Sales").click();
  await expect(button(page, "Workspace: Sales")).toBeVisible();
  await expect(page.getByRole("link", { name: "Inbox", exact: true })).toBeVisible();

  await page.goto(`/changes/${id}`);
  await button(cardOf(page, "Create a.md"), "Allow once").click();
  await expect(button(page, "Workspace: default")).toBeVisible();
  await expect.poll(() => ledger(server)).toEqual(["applied: Create a.md"]);
});

test("somebody joins a second workspace by invitation, and is moved out when removed", async ({
  page,
  newBrowser,
  server,
}) => {
  const { data: sales } = await server.api.POST("/workspaces", { body: { name: "Sales" } });
  const invited = await page.request.post(`/api/v1/invitations?in_workspace=${sales?.id}`, {
    data: { name: "Mia", role: "approver" },
  });
  const mia = await newBrowser();
  await signInAsNew(mia, server, "Mia", "member");
  await mia.goto((await invited.json()).link);
  await button(mia, "Join as Mia").click();
  await expect(button(mia, "Workspace: Sales")).toBeVisible();

  await page.goto("/settings/people");
  await button(page, "Workspace: default").click();
  await page.getByRole("menuitemradio", { name: "Sales" }).click();
  await button(page, "Mia: Approver").click();
  await page.getByRole("menuitem", { name: "Remove from workspace" }).click();
  await button(page, "Remove").click();
  await expect(button(page, "Mia: No access")).toBeVisible();
  await expect(accountButton(mia, "Mia")).toContainText("member");
  await expect(mia.getByRole("button", { name: /^Workspace:/ })).toHaveCount(0);
});
