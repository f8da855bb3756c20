import { calls, expect, expectAccessible, says } from "./support";
import { button, cardOf } from "./support/changes";
import { ask, messages } from "./support/chat";
import { accountButton, PASSWORD, signInAsNew, signInWithPassword, test } from "./support/people";

test("one asks and another approves, and each sees the other act without reloading", async ({
  newBrowser,
  server,
  model,
  company,
}) => {
  await model.plays(
    calls("file_write", { path: "a.md", content: "Hello\n" }),
    says("It is written."),
  );
  const [asker, approver] = [await newBrowser(), await newBrowser()];
  await signInAsNew(asker, server, "Mia", "member");
  await signInAsNew(approver, server, "Ava", "approver");
  await approver.getByRole("link", { name: "Inbox" }).click();

  await ask(asker, "Write it down");
  await expect(cardOf(asker, "Create a.md")).toContainText("Waiting for Ava or owner");
  await expect(button(asker, "Allow once")).toHaveCount(0);
  await expectAccessible(asker);
  await expect(approver.getByRole("link", { name: "Inbox 1 waiting" })).toBeVisible();
  await expect(cardOf(approver, "Create a.md")).toContainText("Mia");

  await button(approver, "Allow once").click();
  await expect(messages(asker)).toContainText("It is written.");
  await expect(messages(asker)).toContainText("Created a.md");
  expect(company.read("a.md")).toBe("Hello\n");
});

test("an invited colleague joins, is promoted, and is deactivated, all as they watch", async ({
  page,
  newBrowser,
}) => {
  await page.goto("/settings/people");
  await button(page, "Invite someone").click();
  await page.getByLabel("Name").fill("Ada");
  await expectAccessible(page);
  await button(page, "Create link").click();
  const link = await page.getByRole("dialog").locator("code").innerText();
  await button(page, "Done").click();
  await expect(page.getByRole("region", { name: "Open invitations" })).toContainText("Ada");
  await expectAccessible(page);

  const ada = await newBrowser();
  await ada.goto(link);
  await expect(ada.getByText("owner has invited Ada as a member.")).toBeVisible();
  await expectAccessible(ada);
  await ada.getByLabel("Choose a password").fill(PASSWORD);
  await button(ada, "Create account").click();
  await expect(accountButton(ada, "Ada")).toContainText("member");
  await expect(page.getByRole("region", { name: "Open invitations" })).toHaveCount(0);

  await button(page, "Ada: Member").click();
  await expectAccessible(page);
  await page.getByRole("menuitemradio", { name: "Admin" }).click();
  await expect(accountButton(ada, "Ada")).toContainText("admin");

  await button(page, "Ada: Admin").click();
  await page.getByRole("menuitem", { name: "Deactivate" }).click();
  await button(page, "Deactivate").click();
  await expect(ada).toHaveURL("/sign-in");
  await signInWithPassword(ada, "Ada");
  await expect(ada.getByRole("alert")).toContainText("deactivated");
  await ada.goto(link);
  await expect(ada.getByRole("heading")).toHaveText("This invitation cannot be used");
});

test("the last owner is told why they cannot step down", async ({ page }) => {
  await page.goto("/settings/people");
  await button(page, "owner: Owner").click();
  await page.getByRole("menuitemradio", { name: "Member" }).click();
  await button(page, "Change role").click();
  await expect(page.getByText("This is the last owner.").first()).toBeVisible();
  await expect(button(page, "owner: Owner")).toBeVisible();
});

test("a password signs in another browser, which can then be signed out", async ({
  page,
  newBrowser,
}) => {
  await page.goto("/settings/account");
  await page.getByLabel("New password").fill(PASSWORD);
  await button(page, "Set password").click();
  await expect(page.getByLabel("Current password")).toBeVisible();

  const other = await newBrowser();
  await other.goto("/history");
  await signInWithPassword(other, "owner", "not the password");
  await expect(other.getByRole("alert")).toHaveText("The name or the password is wrong.");
  await expectAccessible(other);
  await signInWithPassword(other, "owner");
  await expect(other).toHaveURL("/history");

  await page.reload();
  await expect(page.getByRole("region", { name: "Sessions" }).getByRole("listitem")).toHaveCount(2);
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Sign out Chrome on/ }).click();
  await button(page, "Sign out").click();
  await expect(other).toHaveURL("/sign-in");
});

test("a token is shown once, and stops working when it is revoked", async ({ page, server }) => {
  await page.goto("/settings/tokens");
  await button(page, "New token").click();
  await page.getByLabel("Name").fill("Nightly report");
  await page.getByLabel("Mode").selectOption("Read-only");
  await button(page, "Create token").click();
  const token = await page.getByRole("dialog").locator("code").innerText();
  await expectAccessible(page);
  await button(page, "Done").click();
  await expect(page.getByText(token)).toHaveCount(0);

  const session = () =>
    fetch(`${server.url}/api/v1/session`, { headers: { authorization: `Bearer ${token}` } });
  expect(await (await session()).json()).toMatchObject({ mode: "read-only" });
  await expectAccessible(page);
  await button(page, "Revoke Nightly report").click();
  await button(page, "Revoke").click();
  await expect(page.getByText("Nightly report")).toHaveCount(0);
  expect((await session()).status).toBe(401);
});
