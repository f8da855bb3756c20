import type { Page } from "@playwright/test";
import { calls, expect, expectAccessible, says, test } from "./support";
import { ask, messageBox, messages, send } from "./support/chat";

const WRITE = calls("file_write", { path: "new.md", content: "Hello" });

async function chooseMode(page: Page, mode: string) {
  await page.getByRole("button", { name: /^Mode:/ }).click();
  await page.getByRole("menuitemradio", { name: new RegExp(`^${mode}`) }).click();
}

test("the mode belongs to one conversation, and a new one starts at Ask", async ({
  page,
  model,
  company,
}) => {
  await model.plays(WRITE, says("Written."));
  await page.goto("/");
  await chooseMode(page, "Auto");
  await send(page, "Write it");
  await expect(page.getByText("Written.")).toBeVisible();
  expect(company.read("new.md")).toBe("Hello");
  await expect(page.getByRole("button", { name: "Mode: Auto" })).toBeVisible();

  await page.getByRole("link", { name: "New chat" }).click();
  await expect(page.getByRole("button", { name: "Mode: Ask" })).toBeVisible();
});

test("the box says what makes a mode ineffective", async ({ page, server }) => {
  const params = { path: { name: "shop" } };
  await server.api.PATCH("/sources/{name}", { params, body: { ceiling: "ask" } });
  await page.goto("/");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Mode: Ask" }).click();
  const auto = page.getByRole("menuitemradio", { name: /^Auto/ });
  await expect(auto).toContainText("the ceiling is Ask for shop");
  await expectAccessible(page);
  await auto.click();
  await page.getByRole("link", { name: /the ceiling is Ask for shop/ }).click();
  await expect(page).toHaveURL("/settings/sources/shop#ceiling");
});

test("a refusal links to the switch behind it", async ({ page, server, model }) => {
  const params = { path: { name: "notes" } };
  await server.api.PATCH("/sources/{name}", { params, body: { write: false } });
  await model.plays(WRITE, says("I may not."));
  await ask(page, "Write it");
  await messages(page).getByRole("link", { name: "Write is off for notes" }).click();
  await expect(page).toHaveURL("/settings/sources/notes#write");
});

test("a refusal by Read-only leads to the mode", async ({ page, model }) => {
  await model.plays(says("Hello."), WRITE, says("I may not."));
  await ask(page, "Hi");
  await expect(page.getByText("Hello.")).toBeVisible();
  await chooseMode(page, "Read-only");
  await send(page, "Write it");
  await page.getByRole("button", { name: "The mode is Read-only" }).click();
  await expect(page.getByRole("menuitemradio", { name: /^Read-only/ })).toBeChecked();
});

test("a grant is shown until it is revoked", async ({ page, server, model }) => {
  await model.plays(WRITE, says("Written."), calls("file_delete", { path: "new.md" }));
  await ask(page, "Write it");
  await expect(page.getByText("1 change is waiting.")).toBeVisible();
  const [{ id = "", digest = "" } = {}] = (await server.api.GET("/changes")).data?.items ?? [];
  await server.api.POST("/changes/{id}/approve", {
    params: { path: { id } },
    body: { digest, allow_for_conversation: true },
  });
  await expect(page.getByText("Written.")).toBeVisible();
  await page.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByText("Changes to notes are allowed")).toBeHidden();

  await send(page, "Delete it");
  await expect(page.getByText("1 change is waiting.")).toBeVisible();
});

test("the chosen model answers", async ({ page, server, model }) => {
  await server.api.PUT("/models/{name}", {
    params: { path: { name: "large" } },
    body: { settings: { ...model.settings, name: "scripted-large" } },
  });
  await model.plays(says("Hello."));
  await page.goto("/");
  await page.getByRole("button", { name: "Model: scripted" }).click();
  await page.getByRole("menuitemradio", { name: /^large/ }).click();
  await send(page, "Hi");
  await expect(page.getByText("Hello.")).toBeVisible();
  expect(await model.requests()).toMatchObject([{ model: "scripted-large" }]);
});

test("files are attached by button, drag and paste, and survive a reload", async ({
  page,
  model,
}) => {
  await model.plays(says("Read them."));
  await page.goto("/");
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: /^Attach/ }).click();
  await (await chooser).setFiles([
    { name: "chosen.txt", mimeType: "text/plain", buffer: Buffer.from("by button") },
    { name: "unwanted.txt", mimeType: "text/plain", buffer: Buffer.from("by mistake") },
  ]);
  await page.getByRole("button", { name: "Remove unwanted.txt" }).click();
  await messageBox(page).evaluate((box) => {
    const holding = (name: string, text: string) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    };
    const dataTransfer = holding("dropped.txt", "by drag");
    const clipboardData = holding("pasted.txt", "by paste");
    box.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await expect(page.getByRole("button", { name: /^Remove/ })).toHaveCount(3);

  await page.reload();
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByText("Read them.")).toBeVisible();
  await expect(messages(page).getByRole("link")).toHaveCount(3);
  const heard = JSON.stringify(await model.requests()).match(/by (button|mistake|drag|paste)/g);
  expect(heard?.sort()).toEqual(["by button", "by drag", "by paste"]);
});

test("a file that cannot be attached is refused with the reason", async ({ page }) => {
  await page.goto("/");
  await page
    .locator("input[type=file]")
    .setInputFiles([{ name: "huge.png", mimeType: "image/png", buffer: Buffer.alloc(25_000_001) }]);
  await expect(page.getByText(/huge.png: An attachment may be up to 25 MB/)).toBeVisible();
});

test.describe("without a model", () => {
  test.use({ withModel: false });

  test("a message is kept, and leaves no conversation behind", async ({ page, server }) => {
    await page.goto("/");
    await send(page, "Hello?");
    await expect(page.getByRole("alert")).toContainText(/model/i);
    await expect(messageBox(page)).toHaveValue("Hello?");
    expect((await server.api.GET("/conversations")).data?.items).toEqual([]);
  });
});
