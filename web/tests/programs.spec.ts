import { expect } from "@playwright/test";
import { command, download, editor, finished, open, retype, row, test } from "./support.ts";

const QUEUE = `wait = 0
for earlier in 1..49 { wait = max(0, wait + exponential(0.8) - exponential(1)) }
event six = d6 == 6
output minutes = wait given wait > 0
`;

test("it opens on an example, and follows the typing", async ({ page }) => {
  await page.goto("");
  await expect(row(page, "mean of attacks")).toContainText("12.54822177exact");
  await editor(page).press("ControlOrMeta+a");
  await editor(page).pressSequentially("4d6kh3\n3d6");
  await expect(row(page, "mean of 4d6kh3")).toContainText("12.24459877");
  await expect(row(page, "mean of 3d6")).toContainText("10.5");
  await expect(page.getByRole("row", { name: "18 1.62% 1.62% 100%" })).toBeVisible();
  await expect(page.getByRole("img", { name: "outputs: exactly" })).toBeVisible();
  await page.getByLabel("at most", { exact: true }).check();
  await expect(page.getByRole("img", { name: "3d6: at most" })).toBeVisible();
  await expect(page.getByRole("img", { name: "3d6: exactly" })).toBeHidden();
});

test("errors and warnings are underlined in place, with their help", async ({ page }) => {
  await open(page, 'left = d6\noutput x = if "🎲" == "🎲" then lefft else 0');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("lefft");
  await expect(page.locator("#problems")).toContainText(/error, line 2: .*help: .*left/s);
  await retype(page, "unread = d6\noutput x = d4");
  await expect(row(page, "mean of x")).toContainText("2.5");
  await expect(page.locator(".cm-lintRange-warning")).toHaveText("unread");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("names and functions are completed, with their help", async ({ page }) => {
  await open(page, "strength = d6\n");
  await finished(page);
  await editor(page).press("ControlOrMeta+End");
  for (const [typed, help] of [
    ["output x = stre", "strength = d6"],
    [" + cla", "clamp(x, low, high)"],
  ]) {
    await editor(page).pressSequentially(typed);
    await expect(page.getByRole("listbox")).toBeVisible();
    await expect(async () => {
      await page.keyboard.press("ArrowDown");
      await expect(page.locator(".cm-completionInfo")).toContainText(help, { timeout: 500 });
    }).toPass();
    await page.keyboard.press("Enter");
  }
  await expect(editor(page)).toContainText("output x = strength + clamp");
});

test("a parameter has a field, can be swept, and shows in a trace", async ({ page }) => {
  await open(page, "param bonus = 0\nparam armour = 15\nevent hit = d20 + bonus >= armour");
  await page.getByRole("textbox", { name: "bonus" }).fill("4");
  await expect(row(page, "chance of hit")).toContainText("0.5");
  await page.getByRole("button", { name: "Trace" }).click();
  await expect(page.locator("#trial")).toContainText(/Trial 1 of seed 0.*bonus = 4/s);
  await page.getByLabel("Sweep").selectOption("armour");
  await page.locator("#range").fill("10..20 step 5");
  const report = page.frameLocator("#results:not(.stale) iframe");
  await expect(report.getByRole("img")).toBeVisible();
  await expect(report.locator(".answers")).toContainText("75%");
  await page.getByRole("textbox", { name: "bonus" }).fill("many");
  await expect(page.locator("#problems")).toContainText("many");
});

test("an interval narrows until Stop, and the CSV is the command's", async ({ page }) => {
  await open(page, QUEUE);
  await expect(row(page, "chance of six")).toContainText("exact");
  const width = async () => {
    const ends = /interval (\S+) to (\S+),/.exec(await row(page, "mean of minutes").innerText());
    return Number(ends?.[2]) - Number(ends?.[1]);
  };
  await expect.poll(width).toBeLessThan(0.02);
  await page.getByRole("button", { name: "Stop" }).click();
  await expect.poll(() => page.workers().length).toBeLessThanOrEqual(2);
  await expect(page.locator("#status")).toHaveText("Stopped");

  const trials = /rest on ([\d,]+)/.exec(await page.locator("#results").innerText())?.[1] ?? "";
  const flags = ["--distribution", "--csv", "--trials", trials.replaceAll(",", "")];
  expect(await download(page, "odds.csv")).toBe(command(["odds", "-", ...flags], QUEUE));
});

test("a program that cannot be played is still solved", async ({ page }) => {
  await open(page, "require chance(1e-12)\noutput x = 40d100kh20");
  await expect(row(page, "mean of x")).toContainText("exact");
  await expect(page.locator("#problems")).toBeEmpty();
});

test("numbers come while the solver works, and Stop ends both", async ({ page }) => {
  await open(
    page,
    "event none = count(shuffle(1..52) == 1..52) == 0\noutput x = max(sets(60 of d365))",
  );
  await expect(row(page, "chance of none")).toContainText("simulated");
  await page.getByRole("button", { name: "Stop" }).click();
  await retype(page, "2d6");
  await expect(row(page, "mean of 2d6")).toContainText("7exact");
});
