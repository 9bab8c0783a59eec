import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { ROOT, runRetrace, startRetrace, temporaryFolder } from "./support/retrace";

/** As from a user's shell, without what `npm test` passes down. */
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD|NODE_ENV)/.test(name)));

function run(cwd: string, command: string, ...args: string[]) {
  return promisify(execFile)(command, args, { cwd, env, maxBuffer: 1e8 });
}

const SOURCES = {
  async "the tarball of npm pack"(folder: string) {
    await run(ROOT, "npm", "pack", "--pack-destination", folder);
    return join(folder, readdirSync(folder)[0]);
  },
  /** A repository of the working tree as it is, committed or not. */
  async "a git URL"(folder: string) {
    const git = (...args) => run(ROOT, "git", `--git-dir=${folder}`, `--work-tree=${ROOT}`, ...args);
    await run(folder, "git", "init", "--bare");
    await git("add", "--all");
    await git(
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@example.com",
      "-c",
      "commit.gpgsign=false",
      "commit",
      "-m",
      "test",
    );
    return `git+file://${folder}`;
  },
};

for (const [name, prepare] of Object.entries(SOURCES)) {
  test(`installed globally from ${name}, retrace serves its pages`, async ({ page }) => {
    test.setTimeout(10 * 60_000);
    const [prefix, cwd] = [temporaryFolder(), temporaryFolder()];
    await run(
      cwd,
      "npm",
      "install",
      "--global",
      "--prefer-offline",
      "--prefix",
      prefix,
      await prepare(temporaryFolder()),
    );
    expect((await runRetrace(["--version"], { command: [join(prefix, "bin/kubectl-retrace")], cwd })).stdout).toMatch(
      /^\d+\.\d+\.\d+\n$/,
    );

    const retrace = await startRetrace(["demo"], { command: [join(prefix, "bin/retrace")], cwd });
    const [{ title }] = await retrace.incidents();
    await page.goto(retrace.url);
    await page.getByRole("link", { name: title }).first().click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
    expect(await retrace.stop()).toBe(0);
  });
}
