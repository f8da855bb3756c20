import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Checks the page as it stands with axe, in both themes. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(() => {
      const transitions = document.getAnimations().filter((item) => item instanceof CSSTransition);
      for (const transition of transitions) transition.finish();
    });
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"])
      // Base UI's invisible focus guards pass the focus on at once.
      .exclude("[data-base-ui-focus-guard]")
      .analyze();
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id} (${colorScheme}): ${node.html} ${node.failureSummary}`),
    );
    expect(found).toEqual([]);
  }
}
