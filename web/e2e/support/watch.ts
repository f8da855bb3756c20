import type { BrowserContext } from "@playwright/test";

/** The page is expected to cope with what the API refuses, though Chromium logs it. */
const REFUSED_BY_API = /status of 4\d\d .*\/api\/v1\//;

/** Collects what no test may cause. A request to another origin is stopped before it is sent. */
export async function watchForFaults(context: BrowserContext, origin: string) {
  const faults: string[] = [];
  await context.route(
    (url) => url.origin !== origin,
    (route) => {
      faults.push(`Request to another origin: ${route.request().url()}`);
      return route.abort();
    },
  );
  await context.addInitScript(() => {
    document.addEventListener("securitypolicyviolation", (event) => {
      console.error(`Policy violation: ${event.violatedDirective} ${event.blockedURI}`);
    });
  });
  context.on("weberror", (error) => faults.push(`Uncaught: ${error.error().stack}`));
  context.on("console", (message) => {
    const text = `${message.text()} ${message.location().url}`;
    if (message.type() === "error" && !REFUSED_BY_API.test(text)) faults.push(text);
  });
  return faults;
}
