import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "@playwright/test";
import config from "../playwright.config";

const PEERS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "retrace-bench");

/** stern and lnav come from conda-forge, jq and GNU time from Debian. */
export function ensurePeers(): void {
  if (!existsSync(join(PEERS, "bin/lnav"))) {
    execFileSync("micromamba", ["create", "-y", "-q", "-p", PEERS, "-c", "conda-forge", "stern", "lnav"], {
      stdio: "inherit",
    });
  }
  const missing = ["jq", "time"].filter((program) => spawnSync(program, ["--version"]).error);
  if (missing.length > 0) {
    execFileSync("apt-get", ["update", "-qq"], { stdio: "inherit" });
    execFileSync("apt-get", ["install", "-y", "-qq", ...missing], { stdio: "inherit" });
  }
  process.env.PATH = `${process.env.PATH}${delimiter}${join(PEERS, "bin")}`;
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch(config.use?.launchOptions);
}
