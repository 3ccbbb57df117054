import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { editor, finished, open, retype, row, test } from "./support.ts";

test("the links of earlier releases open", async ({ page }) => {
  const [plain, swept] = readFileSync("../tests/samples/links.txt", "utf8").split("\n");
  await page.goto(plain);
  await expect(row(page, "chance of touché")).toContainText("0.5exact");
  await page.goto(swept);
  await expect(page.frameLocator("iframe").locator(".answers")).toContainText("75%");
});

test("an address with no fields is the text itself", async ({ page }) => {
  await page.goto("#d20+5 >= 15");
  await expect(row(page, "chance of d20+5 >= 15")).toContainText("0.55");
  await page.goto("#text%3Dd6");
  await expect(editor(page)).toContainText("text=d6");
});

test("a reload loses nothing", async ({ page }) => {
  await page.goto("");
  await retype(page, "# 50% & more + ünï #2\nparam n = 2\noutput x = (n)d6");
  await page.getByRole("textbox", { name: "n", exact: true }).fill("4");
  await expect(row(page, "mean of x")).toContainText("14");
  await page.reload();
  await expect(editor(page)).toContainText("# 50% & more + ünï #2");
  await expect(row(page, "mean of x")).toContainText("14");
});

test("an example does not destroy an edit", async ({ page }) => {
  await page.goto("");
  await retype(page, "output mine = d8");
  await expect(row(page, "mean of mine")).toBeVisible();
  const menu = page.getByLabel("Examples");
  await menu.selectOption({ label: "craps.odds" });
  await expect(editor(page)).not.toContainText("mine");
  await page.goBack();
  await expect(row(page, "mean of mine")).toBeVisible();
  await page.goto("");
  await menu.selectOption({ label: "output mine = d8" });
  await expect(row(page, "mean of mine")).toBeVisible();
});

test("a link's text stays text", async ({ page }) => {
  const tag = "<img src=x id=own>";
  const program = `param p = "${tag}"\noutput x = if d2 == 1 then p else "b"`;
  await open(page, program);
  await expect(row(page, tag)).toContainText("0.5");
  await page.getByRole("button", { name: "Trace" }).click();
  await expect(page.locator("#trial")).toContainText(tag);
  await expect(page.locator("#own")).toHaveCount(0);
  await open(page, `[[experiment]]\nname = "${tag}"\ngame = "dice"\nset = "efron"\ntrials = 100`);
  await expect(page.frameLocator("iframe").locator("h2")).toContainText(tag);
  await open(page, `${program}\n${tag}`);
  await expect(page.locator("#problems .error")).toBeVisible();
  await expect(page.locator("#own")).toHaveCount(0);
});

test("a heavy link can be stopped", async ({ page }) => {
  await open(page, '[[experiment]]\ngame = "ladder"\nlines = 200\nrungs = 1e6\ntrials = 1e12');
  await expect.poll(() => page.workers().length).toBeGreaterThan(1);
  await page.getByRole("button", { name: "Stop" }).click();
  await retype(page, "d4");
  await expect(row(page, "mean of d4")).toContainText("2.5");
});

test("running out of memory is a message, and the page carries on", async ({ page }) => {
  await open(
    page,
    '[[experiment]]\ngame = "ladder"\nlines = 30\nrungs = 10\ntrials = 10\nsweep.seed = { from = 1, to = 3300 }',
  );
  await finished(page);
  await expect(page.locator("#problems")).toContainText("ran out of memory");
  await retype(page, "d4");
  await expect(row(page, "mean of d4")).toContainText("2.5");
});

test("running out of stack is a message, and the page carries on", async ({ page }) => {
  // No known program fills the stack, so the worker is given an engine that does.
  await page.route("**/worker-*.js", async (route) => {
    const overflow = `{
      const encode = JSON.stringify;
      JSON.stringify = (it) => (it?.text === "d7" ? JSON.stringify(it) + 1 : encode(it));
    }`;
    const response = await route.fetch();
    await route.fulfill({ response, body: overflow + (await response.text()) });
  });
  await open(page, "d7");
  await expect(page.locator("#problems")).toContainText("ran out of stack");
  await retype(page, "d4");
  await expect(row(page, "mean of d4")).toContainText("2.5");
});

test("a program at the limits of depth is answered", async ({ page }) => {
  const calls = Array.from({ length: 40 }, (_, at) => `def f${at + 1}(x) = 1 + (1 + f${at}(x))`);
  await open(page, `def f0(x) = x\n${calls.join("\n")}\noutput x = f40(d6)${" + d2".repeat(190)}`);
  await expect(row(page, "mean of x")).toContainText("368.5exact");
});

test("it fits a phone, and the keyboard alone reaches the results", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await open(page, "param n = 2\noutput x = (n)d6\noutput y = d12");
  await finished(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const reached = [];
  for (let presses = 0; presses < 9; presses++) {
    await page.keyboard.press("Tab");
    reached.push(await page.evaluate(() => document.activeElement?.closest("[id]")?.id));
  }
  expect(reached.join(" ")).toBe("examples editor fields swept primer stop trace downloads views");
});
