import { defineConfig } from "vite";

// Relative addresses let the site work under any path.
export default defineConfig({ base: "./", build: { modulePreload: false } });
