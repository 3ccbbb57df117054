import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test as base, expect, type Page } from "@playwright/test";

/** Every test fails on an uncaught error, and on a request to any other host. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.context().on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(baseURL ?? "") && !/^(blob|data):/.test(url)) faults.push(url);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function open(page: Page, text: string) {
  await page.goto(`#${new URLSearchParams({ text })}`);
}

export function editor(page: Page) {
  return page.getByRole("textbox", { name: "Program or config" });
}

export async function retype(page: Page, text: string) {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export function row(page: Page, question: string) {
  return page.locator("#results:not(.stale) .rows tr", { hasText: question });
}

export async function finished(page: Page) {
  await expect(page.getByRole("button", { name: "Run" })).toBeVisible({ timeout: 100_000 });
}

export async function download(page: Page, name: string) {
  const coming = page.waitForEvent("download");
  await page.getByRole("link", { name }).click();
  const file = await coming;
  expect(file.suggestedFilename()).toBe(name);
  return readFileSync(await file.path(), "utf8");
}

/** Runs the command that `cargo test` built, or the one in ODDSWORKS. */
export function command(args: string[], input = "") {
  const program = process.env.ODDSWORKS ?? "../target/debug/oddsworks";
  return execFileSync(program, args, { input, encoding: "utf8", stdio: "pipe" });
}
