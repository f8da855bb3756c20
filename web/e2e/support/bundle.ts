import { statSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContext } from "@playwright/test";

/** Serves the app from `folder` in place of the embedded one, under the server's own policy. */
export async function serveBundle(context: BrowserContext, origin: string, folder: string) {
  const policy = (await fetch(`${origin}/healthz`)).headers.get("content-security-policy") ?? "";
  await context.route(
    (url) => url.origin === origin && !url.pathname.startsWith("/api/"),
    (route) => {
      const file = join(folder, new URL(route.request().url()).pathname);
      const exists = statSync(file, { throwIfNoEntry: false })?.isFile();
      return route.fulfill({
        path: exists ? file : join(folder, "index.html"),
        headers: { "content-security-policy": policy },
      });
    },
  );
}
