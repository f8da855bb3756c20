import type { Page } from "@playwright/test";

export const messageBox = (page: Page) => page.getByRole("textbox", { name: "Message" });

export const messages = (page: Page) => page.getByRole("region", { name: "Messages" });

export async function send(page: Page, text: string) {
  await messageBox(page).fill(text);
  await messageBox(page).press("Enter");
}

/** Starts a conversation, and waits for its page. */
export async function ask(page: Page, text: string) {
  await page.goto("/");
  await send(page, text);
  await messages(page).waitFor();
}
