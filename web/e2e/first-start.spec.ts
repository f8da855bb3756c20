import { realpathSync } from "node:fs";
import { calls, expect, expectAccessible, says, test } from "./support";
import { messages } from "./support/chat";
import { actAs } from "./support/role";

test.use({ withModel: false, withSources: false });

test.describe("in a project's folder, with a local Ollama", () => {
  test.use({ withOllama: true, signedIn: false, environment: { HOME: "" } });

  test("the link leads through a model and this folder to a first answer", async ({
    page,
    server,
    model,
    scratch,
  }) => {
    await page.goto(server.link);
    const use = page.getByRole("button", { name: /^Use / });
    await expect(use).toBeVisible();
    await expectAccessible(page);
    await use.press("Enter");

    await expect(page.getByRole("heading", { name: "Add a folder" })).toBeFocused();
    await expect(page.getByLabel("Path")).toHaveValue(realpathSync(scratch));
    await expect(page.getByRole("switch", { name: "Write" })).not.toBeChecked();
    await expectAccessible(page);
    await page.getByLabel("Name").fill("project");
    await page.getByRole("switch", { name: "Write" }).press("Space");
    await page.getByRole("button", { name: "Add this folder" }).press("Enter");

    const question = page.getByRole("button", { name: /overview of what is in project/ });
    await expect(question).toBeVisible();
    await expectAccessible(page);
    expect(await model.requests()).toEqual([]);
    expect((await server.api.GET("/sources")).data?.items).toMatchObject([
      { name: "project", read: true, write: true },
    ]);

    await model.plays(calls("file_list", { path: "notes" }), says("It holds one runbook."));
    await question.press("Enter");
    await expect(messages(page)).toContainText("It holds one runbook.");
    expect(JSON.stringify(await model.requests())).toContain("runbook.md");
  });
});

test("a model can be entered, and a home folder is not offered whole", async ({
  page,
  model,
  company,
}) => {
  await page.goto("/");
  await page.getByLabel("Provider").selectOption("OpenAI-compatible server");
  await page.getByLabel("Address").fill(String(model.settings.url));
  await page.getByLabel("Model", { exact: true }).fill(model.settings.name);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Add model" }).click();

  await expect(page.getByLabel("Path")).toHaveValue("");
  await page.getByLabel("Path").fill(company.notes);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: /overview of what is in files/ })).toBeVisible();
});

test("both steps can be skipped, and stay skipped", async ({ page }) => {
  await page.goto("/");
  await page.getByRole("button", { name: "Skip", exact: true }).click();
  await expect(page.getByLabel("Path")).toBeVisible();
  await page.getByRole("button", { name: "Skip", exact: true }).click();
  await page.reload();
  await page.getByRole("link", { name: "Add a model" }).click();
  await expect(page).toHaveURL("/settings/models");
});

test("a member is not asked to set anything up", async ({ page, server }) => {
  await actAs(page, server, "member");
  await page.goto("/");
  await expect(page.getByText("until an owner adds a model")).toBeVisible();
});
