// Times the playground in Chromium, for benches/peers/browser.py. Each line that it reads is a JSON
// request, and it answers with a line of the seconds until there are results.

import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { launchOptions } from "./chromium.js";

/** @typedef {{ text: string, way: "load" | "paste" | "edit", cores: number }} Request */

/**
 * Runs in the page, and marks each keystroke and each fresh result.
 * @param {number} cores
 */
function watch(cores) {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: cores });
  addEventListener("beforeinput", () => performance.mark("typed"), true);
  const observer = new MutationObserver((changes) => {
    const results = document.querySelector("#results:not(.stale)");
    const wasStale = changes.some((it) => it.target === results && it.oldValue === "stale");
    if (wasStale) performance.mark("shown");
  });
  observer.observe(document, {
    subtree: true,
    attributeFilter: ["class"],
    attributeOldValue: true,
  });
}

/**
 * @param {import("@playwright/test").Page} page
 * @returns {Promise<number>} the seconds from the last keystroke, or from the start of loading.
 */
async function answered(page) {
  const seconds = await page.waitForFunction(
    () => {
      const [typed = 0, shown = 0] = ["typed", "shown"].map(
        (name) => performance.getEntriesByName(name).at(-1)?.startTime,
      );
      return shown > typed && (shown - typed) / 1000;
    },
    null,
    { polling: 100, timeout: 300_000 },
  );
  return Number(await seconds.jsonValue());
}

const server = await preview({ root: import.meta.dirname, preview: { host: "127.0.0.1" } });
const browser = await chromium.launch(launchOptions);
/** @type {import("@playwright/test").Page | undefined} */
let page;

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {Request} */
  const { text, way, cores } = JSON.parse(line);
  if (!page || way === "load") {
    await page?.close();
    page = await browser.newPage();
    await page.addInitScript(watch, cores);
    await page.goto(`${server.resolvedUrls?.local[0]}#${new URLSearchParams({ text })}`);
  } else {
    await page
      .locator(".cm-content")
      .press(way === "paste" ? "ControlOrMeta+a" : "ControlOrMeta+End");
    await page.keyboard.insertText(text);
  }
  console.log(await answered(page));
}
await browser.close();
await server.close();
