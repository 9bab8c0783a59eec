import { defineConfig } from "@playwright/test";
import base from "../../playwright.config";

export default defineConfig({
  ...base,
  testDir: ".",
  outputDir: "../../test-results",
  projects: [{ name: "release", testMatch: "record.ts" }],
});
