// Each test has a real server, a scripted model and a small company of its own.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { serveBundle } from "./bundle";
import { type Company, createCompany } from "./company";
import { type Model, startModel } from "./model";
import { type Server, startServer } from "./server";
import { watchForFaults } from "./watch";

export { expect } from "@playwright/test";
export { expectAccessible } from "./accessibility";
export { RUNBOOK } from "./company";
export { calls, says } from "./model";

interface Options {
  /** Whether the scripted model is configured. */
  withModel: boolean;
  /** Whether `notes` and `shop` are sources, with Write on. */
  withSources: boolean;
  /** Whether the server finds the scripted model as a local Ollama. */
  withOllama: boolean;
  /** What runs the server. */
  command: "serve" | "demo";
  signedIn: boolean;
  /** More variables for the server. */
  environment: Record<string, string>;
  /** The console errors that the test causes on purpose. */
  expectedErrors: RegExp | undefined;
}

interface Fixtures {
  scratch: string;
  company: Company;
  model: Model;
  server: Server;
}

export const test = base.extend<Options & Fixtures>({
  withModel: [true, { option: true }],
  withSources: [true, { option: true }],
  withOllama: [false, { option: true }],
  command: ["serve", { option: true }],
  signedIn: [true, { option: true }],
  environment: [{}, { option: true }],
  expectedErrors: [undefined, { option: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the dependencies from the pattern
  async scratch({}, use) {
    const folder = mkdtempSync(join(tmpdir(), "countersign-"));
    await use(folder);
    rmSync(folder, { recursive: true });
  },

  company: ({ scratch }, use) => use(createCompany(scratch)),

  // biome-ignore lint/correctness/noEmptyPattern: as above
  async model({}, use) {
    const model = await startModel();
    await use(model);
    await model.stop();
  },

  async server(
    { scratch, company, model, withModel, withSources, withOllama, environment, command },
    use,
  ) {
    const OLLAMA_HOST = withOllama ? model.url : model.control;
    const server = await startServer(scratch, { OLLAMA_HOST, ...environment }, command);
    try {
      if (withModel) await server.api.PATCH("/settings", { body: { model: model.settings } });
      if (withSources) await addSources(server, company);
      await use(server);
    } finally {
      await server.stop();
    }
  },

  baseURL: ({ server }, use) => use(server.url),

  async context({ context, server, signedIn, expectedErrors }, use) {
    const faults = await watchForFaults(context, server.url);
    if (process.env.E2E_BUNDLE) await serveBundle(context, server.url, process.env.E2E_BUNDLE);
    if (signedIn) {
      const data = { link: new URL(server.link).hash.slice(1) };
      await context.request.post("/api/v1/session", { data, failOnStatusCode: true });
    }
    await use(context);
    expect(faults.filter((fault) => !expectedErrors?.test(fault))).toEqual([]);
  },
});

function addSources(server: Server, { notes, shop }: Company) {
  const sources = [
    { name: "notes", patch: { kind: "folder", write: true, settings: { path: notes } } },
    { name: "shop", patch: { kind: "sqlite", write: true, settings: { path: shop } } },
  ];
  return server.api.PATCH("/settings", { body: { sources } });
}
