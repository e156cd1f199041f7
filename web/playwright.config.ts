import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const PORT = Number(process.env.PORT ?? 4319);

const PATIENCE = Number(process.env.PATIENCE ?? 120) * 1000;

/** Not the root, since the site must work under any path. */
const BASE = "/some/path/";

export default defineConfig({
  testDir: "tests",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // These only end a hang. No test is about speed.
  timeout: 300_000,
  expect: { timeout: PATIENCE },
  use: {
    baseURL: `http://127.0.0.1:${PORT}${BASE}`,
    locale: "en-GB",
    viewport: { width: 1440, height: 860 },
    actionTimeout: PATIENCE,
    launchOptions: { executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim() },
  },
  webServer: { command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base ${BASE}`, port: PORT },
});
