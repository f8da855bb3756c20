// Run with `npm run pictures`.

import { expect, test } from "./support";

test.use({
  command: "demo",
  withModel: false,
  withSources: false,
  viewport: { width: 1400, height: 690 },
  colorScheme: "light",
});

test("the demo's inbox, for the README", async ({ page }) => {
  await page.goto("/inbox");
  await expect(page.getByRole("button", { name: "Allow once" })).toBeEnabled();
  await page.screenshot({ path: "../docs/images/screenshot.png", animations: "disabled" });
});
