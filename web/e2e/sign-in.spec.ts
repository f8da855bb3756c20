import { expect, expectAccessible, test } from "./support";
import { messageBox } from "./support/chat";

test.use({ signedIn: false });

test("even on loopback, a visitor is told how to sign in", async ({ page }) => {
  await page.goto("/inbox");
  await expect(page).toHaveURL("/sign-in");
  await expect(page.getByText("countersign open")).toBeVisible();
  await expectAccessible(page);
});

test("the link signs in once, with a cookie that scripts and other sites cannot use", async ({
  page,
  context,
  server,
}) => {
  await page.goto(server.link);
  await expect(messageBox(page)).toBeVisible();
  await expect(page).toHaveURL("/");
  expect(await context.cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);

  await page.goto(server.link);
  await expect(messageBox(page)).toBeVisible();

  await page.getByRole("button", { name: /^Account/ }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByText("countersign open")).toBeVisible();
  await page.goto(server.link);
  await expect(page.getByRole("heading")).toHaveText("This link has been used, or has expired");

  await page.goto(server.run("open"));
  await expect(messageBox(page)).toBeVisible();
});

test("a page whose session has ended goes back to signing in", async ({
  page,
  context,
  server,
}) => {
  await page.goto(server.link);
  await expect(messageBox(page)).toBeVisible();
  await context.request.delete("/api/v1/session");
  await server.api.POST("/conversations", { body: {} });
  await expect(page.getByText("countersign open")).toBeVisible();
});
