import { expect, expectAccessible, test } from "./support";

test("conversations are searched, renamed and deleted", async ({ page, server }) => {
  for (const title of ["Refund policy", "Order 1042"]) {
    await server.api.POST("/conversations", { body: { title } });
  }
  await page.goto("/");
  const list = page.getByRole("region", { name: "Conversations" });
  await expect(list.getByRole("link")).toHaveText(["Order 1042", "Refund policy"]);
  await list.getByRole("searchbox").fill("refund");
  await expect(list.getByRole("link")).toHaveText(["Refund policy"]);

  await list.getByRole("link").click();
  await list.getByRole("button", { name: "Options" }).click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await page.getByRole("textbox", { name: "Title" }).fill("Refunds <b>2026</b>");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Refunds <b>2026</b>");

  const address = page.url();
  await page.getByRole("main").getByRole("button", { name: "Options" }).click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page).toHaveURL("/");
  await expect(list.getByText("No title matches.")).toBeVisible();

  await page.goto(address);
  await expect(page.getByText("There is nothing at this address")).toBeVisible();
});

test("a menu that is opened while a conversation loads stays open", async ({ page, server }) => {
  await server.api.POST("/conversations", { body: { title: "Refund policy" } });
  await page.goto("/history");
  const list = page.getByRole("region", { name: "Conversations" });
  const rename = page.getByRole("menuitem", { name: "Rename" });
  await page.route("**/api/v1/conversations/*", async (route) => {
    await rename.waitFor();
    await route.continue();
  });
  await list.getByRole("link").click();
  await list.getByRole("button", { name: "Options" }).click();
  await page.locator("#message-box").waitFor();
  await rename.click();
  await expect(page.getByRole("textbox", { name: "Title" })).toBeFocused();
});

test("a listed conversation's options stay accessible while they are out of sight", async ({
  page,
  server,
}) => {
  await server.api.POST("/conversations", { body: { title: "Refund policy" } });
  await page.goto("/settings/credentials");
  await expect(page.getByRole("link", { name: "Refund policy" })).toBeVisible();
  await expect(page.getByText("No source needs one")).toBeVisible();
  await expectAccessible(page);
});
