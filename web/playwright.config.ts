import { defineConfig } from "@playwright/test";
import { launchOptions } from "./chromium.js";

const PORT = 4317;
/** The site must work under any path, so the tests serve it under an odd one. */
const PATH = "/any/path/";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${PORT}${PATH}`,
    launchOptions,
  },
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base ${PATH}`,
    port: PORT,
  },
});
