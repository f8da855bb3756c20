import { expect, type Locator, type Page } from "@playwright/test";
import type { Schemas } from "@/api/client";
import type { Server } from "./server";

export const ADD_CASE = {
  path: "runbook.md",
  old: "- 1017: a parcel was sent twice.",
  new: "- 1017: a parcel was sent twice.\n- 1042: the address was wrong.",
};

export const byId = (id: string) => ({ params: { path: { id } } });

/** Calls a tool as the owner, and gives the change that waits. */
export async function propose(server: Server, name: string, body: Record<string, unknown>) {
  const { data } = await server.api.POST("/tools/{name}", { params: { path: { name } }, body });
  return (data as Schemas["Proposed"]).change;
}

export function proposeFile(server: Server, path: string, content = "Hello\n") {
  return propose(server, "file_write", { path, content });
}

export function proposeSql(server: Server, ...statements: string[]) {
  return propose(server, "sql_change", { statements, max_rows: 1_000 });
}

export function approve(server: Server, { id, digest }: Schemas["Change"]) {
  return server.api.POST("/changes/{id}/approve", { ...byId(id), body: { digest } });
}

export function deny(server: Server, { id }: Schemas["Change"], reason?: string) {
  return server.api.POST("/changes/{id}/deny", { ...byId(id), body: { reason } });
}

/** Every change as its state and its sentence, the oldest first. */
export async function ledger(server: Server) {
  const { data } = await server.api.GET("/changes/summaries");
  return data?.items.map(({ state, summary }) => `${state}: ${summary}`).reverse();
}

export const cardOf = (page: Page, name: string | RegExp) => page.getByRole("article", { name });

export const button = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true });

/** Waits until the card has the focus, and has had it for long enough that Enter approves. */
export async function expectEnterActs(card: Locator) {
  await expect(card).toBeFocused();
  await expect(button(card, "Allow once")).toHaveAttribute("aria-keyshortcuts", "Enter");
}

/** Keeps a page from hearing of what happens elsewhere. */
export const withoutUpdates = (page: Page) => page.route("**/updates*", () => {});
