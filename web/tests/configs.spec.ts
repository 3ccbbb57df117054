import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { command, download, finished, open, test } from "./support.ts";

for (const name of ["risk-table", "knockout-position", "ladder-fairness", "dice-cycles"]) {
  test(`${name} gives the CSV that the command stored`, async ({ page }) => {
    await page.goto("");
    await page.getByLabel("Examples").selectOption({ label: `${name}.toml` });
    await expect(page.frameLocator("iframe").getByRole("img").first()).toBeVisible({
      timeout: 100_000,
    });
    const stored = readFileSync(`../results/${name}/estimates.csv`, "utf8");
    expect(await download(page, "estimates.csv")).toBe(stored);
    expect(await download(page, "report.html")).toContain("<svg");
  });
}

test("targets, rare events and differences give the command's CSVs", async ({ page }, info) => {
  const config = `
    [[experiment]]
    name = "rare"
    game = "program"
    program = "event long = d6! >= 60"
    focus.subject = "long"
    rare = true
    relative_error = 0.05
    [[experiment]]
    name = "target"
    game = "knockout"
    players = [0.3, 0.5]
    half_width = 0.001
    sweep.rebounds = [0.5, 0.9]
    baseline.rebounds = 0.5`;
  await open(page, config);
  await finished(page);
  command(["run", "-", "--out", info.outputDir], config);
  for (const name of ["estimates.csv", "differences.csv"]) {
    expect(await download(page, name)).toBe(readFileSync(info.outputPath(name), "utf8"));
  }
});

test("a wrong config is underlined", async ({ page }) => {
  await open(page, '[[experiment]]\ngame = "ladder"\nlnes = 5');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("lnes");
});

test("every program among the examples answers", async ({ page }) => {
  await page.goto("");
  const menu = page.getByLabel("Examples");
  const titles = await menu.locator("optgroup option").allInnerTexts();
  const recipes = readFileSync("../docs/cookbook.md", "utf8").match(/(?<=^## ).+/gm) ?? [];
  expect(titles.slice(0, recipes.length)).toEqual(recipes);
  for (const label of titles.filter((title) => !title.endsWith(".toml"))) {
    await menu.selectOption({ label });
    await expect(page.locator("#results:not(.stale) :is(.rows, iframe)"), label).toBeVisible();
    await expect(page.locator("#problems .error")).toHaveCount(0);
  }
});
