import { expect, expectAccessible, test } from "./support";

test("every part of the app is a click away, and has its own address and title", async ({
  page,
}) => {
  await page.goto("/");
  await expect(page).toHaveTitle("New chat · Countersign");
  await page.getByRole("link", { name: "Inbox" }).click();
  await expect(page).toHaveURL("/inbox");
  await page.reload();
  await expect(page).toHaveTitle("Inbox · Countersign");
});

test("the inbox's count is live", async ({ page, server }) => {
  await page.goto("/");
  await server.api.POST("/tools/{name}", {
    params: { path: { name: "file_write" } },
    body: { path: "new.md", content: "Hello" },
  });
  await expect(page.getByRole("link", { name: "Inbox 1 waiting" })).toBeVisible();
});

test("an unknown address says so", async ({ page }) => {
  await page.goto("/nowhere");
  await expect(page.getByText("There is nothing at this address")).toBeVisible();
  await expectAccessible(page);
});
