import { expect, expectAccessible, test } from "./support";
import { button, cardOf, deny, ledger, proposeFile } from "./support/changes";
import type { Server } from "./support/server";

/** Has an MCP client write a file, and gives the state that the client is told. */
async function writeAsClient(server: Server, token: string | undefined, path: string) {
  const params = { name: "file_write", arguments: { path, content: "Hello\n" } };
  const response = await fetch(`${server.url}/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
  return (await response.json()).result.structuredContent.state;
}

test("a client is set up from settings, allowed for an hour, and made to ask again", async ({
  page,
  server,
}) => {
  await server.api.PATCH("/sources/{name}", {
    params: { path: { name: "notes" } },
    body: { ceiling: "auto" },
  });
  await page.goto("/settings/mcp");
  await page.getByLabel("Client", { exact: true }).selectOption("Cursor");
  await page.getByLabel("Mode").selectOption("auto");
  await expect(page.getByText(/hostile text/)).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Mode").selectOption("ask");
  await button(page, "Create token and configuration").click();
  const configuration = JSON.parse(await page.locator("pre").innerText()).mcpServers.countersign;
  expect(configuration.url).toBe(`${server.url}/mcp`);
  const token = configuration.headers.Authorization.replace("Bearer ", "");

  await page.goto("/inbox");
  const first = writeAsClient(server, token, "a.md");
  const card = cardOf(page, "Create a.md");
  await expect(card).toContainText("MCP clientCursor");
  await card.getByRole("button", { name: /^Allow for an hour/ }).click();
  await expect(card).toContainText("that Cursor makes to notes for an hour");
  await card.getByRole("button", { name: /^Allow for an hour/ }).click();
  await first;
  expect(await writeAsClient(server, token, "b.md")).toBe("applied");

  await page.goto("/settings/mcp");
  await button(page, "Revoke Cursor on notes").click();
  await expect(page.getByText("No client is allowed for an hour")).toBeVisible();
  expect(await writeAsClient(server, token, "c.md")).toBe("pending");
});

test("approving several runs only what was shown and left ticked", async ({ page, server }) => {
  for (const name of ["a.md", "b.md"]) await proposeFile(server, name);
  const denied = await proposeFile(server, "c.md");
  await page.goto("/inbox");
  await button(page, "Approve several").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("checkbox", { name: "Create b.md" }).uncheck();
  await expectAccessible(page);
  await proposeFile(server, "late.md");
  await deny(server, denied);
  await button(dialog, "Approve 2 changes").click();
  await expect(dialog).toContainText("Applied 1 of 2 changes.");
  await expect(dialog).toContainText("Create c.md: This change is already denied.");
  expect(await ledger(server)).toEqual([
    "applied: Create a.md",
    "pending: Create b.md",
    "denied: Create c.md",
    "pending: Create late.md",
  ]);
});

test.describe("signed out", () => {
  test.use({ signedIn: false });

  test("a client that signs in by OAuth gets a token after sign-in and consent", async ({
    page,
    server,
  }) => {
    const redirect_uri = `${server.url}/healthz`;
    const registration = await fetch(`${server.url}/oauth/register`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ client_name: "Editor", redirect_uris: [redirect_uri] }),
    });
    const { client_id } = await registration.json();
    const state = "123456789012345678901234567890";
    const request = new URLSearchParams({
      response_type: "code",
      client_id,
      redirect_uri,
      state,
      code_challenge: "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM",
      code_challenge_method: "S256",
    });
    await page.goto(`/authorize?${request}`);
    await page.waitForURL("**/sign-in");
    await page.goto(server.link);
    await expect(page.getByText("A client that calls itself Editor")).toBeVisible();
    await expect(button(page, "Allow")).toBeEnabled();
    await expectAccessible(page);
    await button(page, "Allow").click();
    await page.waitForURL("**/healthz?*");

    const answer = new URL(page.url()).searchParams;
    expect(answer.get("state")).toBe(state);
    const issued = await fetch(`${server.url}/oauth/token`, {
      method: "POST",
      body: new URLSearchParams({
        grant_type: "authorization_code",
        client_id,
        redirect_uri,
        code: answer.get("code") ?? "",
        code_verifier: "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk",
      }),
    });
    expect(issued.status).toBe(200);
    await page.goto("/settings/tokens");
    await expect(button(page, "Revoke Editor")).toBeVisible();
  });
});
