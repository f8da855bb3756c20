import type { Page } from "@playwright/test";
import { expect, expectAccessible } from "./support";
import { button } from "./support/changes";
import { accountButton, test as base } from "./support/people";
import { CLIENT, type RunningProvider, startProvider } from "./support/provider";
import type { Server } from "./support/server";

interface Fixtures {
  claimsInIdToken: boolean;
  provider: RunningProvider;
  /** Goes from a page of the app to the provider and back, in a new browser. */
  signIn: (
    subject: string,
    from?: string,
    prepare?: (page: Page) => Promise<unknown>,
  ) => Promise<Page>;
}

const test = base.extend<Fixtures>({
  claimsInIdToken: [true, { option: true }],

  async provider({ server, claimsInIdToken }, use) {
    const provider = await startProvider(server.url, claimsInIdToken);
    await use(provider);
    provider.stop();
  },

  signIn: ({ newBrowser, provider }, use) =>
    use(async (subject, from = "/", prepare) => {
      const page = await newBrowser();
      await page.route(`${provider.issuer}/**`, (route) => route.continue());
      await prepare?.(page);
      await page.goto(from);
      await button(page, "Continue with Example ID").click();
      await page.getByLabel("Subject").fill(subject);
      await page.keyboard.press("Enter");
      return page;
    }),
});

function configure(server: Server, { issuer }: RunningProvider, client = CLIENT) {
  const groups = [
    { group: "staff", workspace: "default", role: "member" } as const,
    { group: "leads", workspace: "default", role: "admin" } as const,
    { group: "sellers", workspace: "sales", role: "approver" } as const,
  ];
  const sso = { issuer, ...client, label: "Example ID", groups };
  return server.api.PATCH("/settings", { body: { workspaces: { sales: {} }, sso } });
}

async function people(server: Server) {
  const { data } = await server.api.GET("/people");
  return data?.items.map(({ name, role }) => `${name}: ${role}`);
}

test("the owner sets it up, and a colleague arrives at the page they asked for", async ({
  page,
  provider,
  signIn,
}) => {
  await page.goto("/settings/sso");
  await page.getByLabel("Issuer address").fill(`${provider.issuer}/wrong`);
  await page.getByLabel("Name on the sign-in page").fill("Example ID");
  await page.getByLabel("Client ID").fill(CLIENT.client_id);
  await page.getByLabel("Client secret").fill(CLIENT.client_secret);
  await button(page, "Add a group").click();
  await page.getByRole("textbox", { name: "Group", exact: true }).fill("leads");
  await page.getByRole("combobox", { name: "Role" }).selectOption("Approver");
  await button(page, "Turn on").click();
  await expect(page.getByRole("alert")).toContainText("Check the issuer address");
  await expectAccessible(page);
  await page.getByLabel("Issuer address").fill(provider.issuer);
  await button(page, "Turn on").click();
  await expect(page.getByLabel("Client secret")).toHaveValue("");
  await button(page, "Save").click();

  provider.people.u1 = { name: "Ada Okafor", groups: ["leads"] };
  const ada = await signIn("u1", "/settings/account");
  await expect(accountButton(ada, "Ada Okafor")).toContainText("approver");
  await expect(ada).toHaveURL("/settings/account");
  await expect(ada.getByText("your provider keeps your password")).toBeVisible();
  expect(
    (await ada.request.put("/api/v1/password", { data: { new: "x".repeat(12) } })).status(),
  ).toBe(409);
});

for (const claimsInIdToken of [true, false]) {
  test.describe(claimsInIdToken ? "with groups in the ID token" : "with groups in userinfo", () => {
    test.use({ claimsInIdToken });

    test("roles follow groups at each sign-in", async ({ server, provider, signIn }) => {
      await configure(server, provider);
      provider.people.u1 = { name: "Ada", groups: ["staff", "leads", "sellers"] };
      const first = await signIn("u1");
      await expect(accountButton(first, "Ada")).toContainText("admin");
      await expect(button(first, "Workspace: default")).toBeVisible();

      provider.people.u1 = { name: "Ada", groups: "sellers" };
      await expect(accountButton(await signIn("u1"), "Ada")).toContainText("approver");
      await expect(accountButton(first, "Ada")).toContainText("approver");
      expect(await people(server)).toEqual(["Ada: null", "owner: owner"]);

      provider.people.u1 = { name: "Ada" };
      await expect((await signIn("u1")).getByRole("alert")).toContainText("not a member");
      await expect(first).toHaveURL("/sign-in");
    });
  });
}

test("a name or an address that somebody else has gives an account of its own", async ({
  server,
  provider,
  signIn,
}) => {
  await configure(server, provider);
  provider.people.u1 = { name: "owner", email: "boss@example.com", groups: ["leads"] };
  provider.people.u2 = { name: "Owner", email: "boss@example.com", groups: ["staff"] };
  await expect(accountButton(await signIn("u1"), "owner 2")).toBeVisible();
  await expect(accountButton(await signIn("u2"), "Owner 3")).toBeVisible();
  expect(await people(server)).toEqual(["owner: owner", "owner 2: admin", "Owner 3: member"]);
});

test("somebody in no group gets no account, unless they are invited", async ({
  server,
  provider,
  signIn,
}) => {
  await configure(server, provider);
  provider.people.u1 = { name: "Ada", groups: ["visitors"] };
  const refused = await signIn("u1");
  await expect(refused.getByRole("alert")).toContainText("Ask an admin for an invitation");
  await expectAccessible(refused);
  expect(await people(server)).toEqual(["owner: owner"]);

  const { data } = await server.api.POST("/invitations", {
    body: { name: "Ada", role: "approver" },
  });
  await expect(accountButton(await signIn("u1", data?.link), "Ada")).toContainText("approver");
  await expect(accountButton(await signIn("u1"), "Ada")).toContainText("approver");
});

test("an answer counts only with this browser's state, nonce and verifier", async ({
  server,
  provider,
  signIn,
}) => {
  await configure(server, provider);
  provider.people.u1 = { name: "Ada", groups: ["staff"] };
  const reasons = ["not started in this browser", "nonce", "invalid_grant"];
  for (const [index, reason] of reasons.entries()) {
    const page = await signIn("u1", "/", (page) =>
      page.route(`${provider.issuer}/auth?*`, async (route) => {
        const cookies = await page.context().cookies(server.url);
        const altered = cookies.map((cookie) => {
          const parts = cookie.value
            .split(".")
            .map((part, at) => (at === index ? `x${part}` : part));
          return { ...cookie, value: parts.join(".") };
        });
        await page.context().addCookies(altered);
        await route.continue();
      }),
    );
    await expect(page.getByRole("alert")).toContainText(reason);
  }
  expect(await people(server)).toEqual(["owner: owner"]);
  const { data } = await server.api.GET("/audit", {
    params: { query: { action: "sign-in.failed" } },
  });
  expect(data?.items).toHaveLength(reasons.length);
});

test("a refusal by the provider, or a wrong secret, is explained", async ({
  server,
  provider,
  signIn,
}) => {
  await configure(server, provider, { ...CLIENT, client_secret: "out of date" });
  await expect((await signIn("unknown")).getByRole("alert")).toContainText("access_denied");
  provider.people.u1 = { name: "Ada", groups: ["staff"] };
  await expect((await signIn("u1")).getByRole("alert")).toContainText("invalid_client");
});
