import { execFile } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { expect, type Page } from "@playwright/test";
import { connectAssistant } from "./support/assistant";
import { importText, test, visit } from "./support/dashboard";
import { denial, reconcilerError } from "./support/log-lines";
import { type Retrace, ROOT, runRetrace, startRetrace, temporaryFolder } from "./support/retrace";
import { runToEnd } from "./support/run";

const MAX_MEBIBYTES = 120;
const DENIED = `${reconcilerError(denial("create", "pods"))}\n`;

/** As from a user's shell, without what `npm test` passes down. */
const inherited = Object.keys(process.env).filter((name) => /^(npm_|INIT_CWD|NODE_ENV)/.test(name));
const env = { ...Object.fromEntries(inherited.map((name) => [name, undefined])), npm_config_prefer_offline: "true" };

function run(cwd: string, command: string, ...args: string[]) {
  return promisify(execFile)(command, args, { cwd, env: { ...process.env, ...env }, maxBuffer: 1e8 });
}

/** A repository of the working tree as it is, committed or not. */
async function commitWorkingTree(): Promise<string> {
  const folder = temporaryFolder();
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((s) => ["-c", s]);
  const git = (...args) => run(ROOT, "git", `--git-dir=${folder}`, `--work-tree=${ROOT}`, ...settings, ...args);
  await run(folder, "git", "init", "--bare");
  await git("add", "--all");
  await git("commit", "-m", "test");
  return folder;
}

/** Resolves to the prefix that holds it. */
async function installGlobally(source: string): Promise<string> {
  const prefix = temporaryFolder();
  await run(temporaryFolder(), "npm", "install", "--global", "--no-audit", "--prefix", prefix, source);
  return prefix;
}

async function expectDemo(page: Page, retrace: Retrace): Promise<void> {
  const [{ title }] = await retrace.incidents();
  await visit(page, retrace.url);
  await page.getByRole("link", { name: title }).first().click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
}

function expectLightAndPortable(prefix: string, buildFolder: string): void {
  const files = readdirSync(prefix, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => join(file.parentPath, file.name));
  const mebibytes = files.reduce((sum, file) => sum + statSync(file).blocks * 512, 0) / 2 ** 20;
  console.log(`Installed: ${mebibytes.toFixed(0)} MiB on disk, in ${files.length} files`);
  expect(mebibytes).toBeLessThanOrEqual(MAX_MEBIBYTES);
  expect(files.filter((file) => readFileSync(file).includes(buildFolder))).toEqual([]);
  // Native code must be what npm chose for this machine, and never the builder's.
  const native = files.filter((file) => /\.(node|so[.\d]*|dylib|dll)$/.test(file));
  expect(native.filter((file) => !file.includes("/@libsql/"))).toEqual([]);

  const licences = readFileSync(join(prefix, "lib/node_modules/kube-retrace/dist/THIRD-PARTY-LICENSES.txt"), "utf8");
  for (const name of ["next", "react-dom", "recharts", "d3-scale", "@kubernetes/client-node", "pg-protocol"]) {
    expect(licences).toMatch(new RegExp(`^${name} [\\d.]+$`, "m"));
  }
}

/** In a checkout, node_modules stands in for whatever the package lacks. So each part that loads late runs here. */
async function expectWorking(prefix: string, page: Page): Promise<void> {
  const options = { command: [join(prefix, "bin/retrace")], cwd: temporaryFolder() };
  const version = await runRetrace(["--version"], { ...options, command: [join(prefix, "bin/kubectl-retrace")] });
  expect(version.stdout).toMatch(/^\d+\.\d+\.\d+\n$/);

  const retrace = await startRetrace(["demo"], options);
  await expectDemo(page, retrace);
  for (const path of [
    "/causes",
    "/controllers",
    "/events",
    "/import",
    "/logs",
    "/snapshots",
    "/sources",
    "/icon.svg",
  ]) {
    expect((await fetch(retrace.url + path)).status, path).toBe(200);
  }
  expect((await fetch(`${retrace.url}/nowhere`)).status).toBe(404);
  await importText(retrace, "upload.log", DENIED);
  await page.close();
  expect(await retrace.stop()).toBe(0);
  expect(retrace.output()).not.toMatch(/error|warn|⚠|next\.config/i);

  const rule = { id: "kiln", title: "The kiln is cold", pattern: "kiln is cold", explanation: "Light it." };
  writeFileSync(join(options.cwd, "rules.yaml"), JSON.stringify({ rules: [rule] }));
  writeFileSync(join(options.cwd, "kiln.log"), `${reconcilerError("kiln is cold")}\n`);
  writeFileSync(join(options.cwd, "kiln.yaml"), "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: kiln\n");
  const compressed = join(ROOT, "lib/files/fixtures/compressed/manager.log.xz");
  const analysis = await runRetrace(["analyze", "--rules", "rules.yaml", "kiln.log", "kiln.yaml", compressed], options);
  expect(analysis).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining(rule.title) });

  const { said } = await runToEnd(["cat"], { ...options, input: DENIED });
  expect(said).toContainEqual(expect.stringContaining("may not create pods"));

  const assistant = await connectAssistant([], {}, options.command[0]);
  expect((await assistant.client.listTools()).tools).not.toEqual([]);
  await assistant.client.close();
}

// The tarball is packed from the clone that `npm start` has built, while npm builds from the git URL in the background.
test.describe.configure({ mode: "serial", timeout: 10 * 60_000 });

let clone: string;
let installedFromGit: Promise<string>;

test.beforeAll(async () => {
  const repository = await commitWorkingTree();
  installedFromGit = installGlobally(`git+file://${repository}`);
  // Its own test reports the failure.
  installedFromGit.catch(() => {});
  clone = temporaryFolder();
  await run(clone, "git", "clone", repository, ".");
});

test("in a fresh clone, npm start installs, builds and serves, and the next start does neither", async ({ page }) => {
  const options = { command: ["npm", "start", "--"], cwd: clone, env };
  const retrace = await startRetrace(["demo"], { ...options, detached: true });
  try {
    expect(retrace.output()).toMatch(/Installing dependencies.*Building Retrace/s);
    await expectDemo(page, retrace);
    await page.close();
  } finally {
    // As Ctrl-C does. A signal to npm alone would end only the shell that npm runs the script in.
    process.kill(-retrace.pid, "SIGINT");
    await retrace.stop();
  }
  const again = await runRetrace(["--version"], options);
  expect(again.status).toBe(0);
  expect(again.stderr).not.toMatch(/Installing|Building/);
});

test("installed globally from the tarball of npm pack, retrace is light and works", async ({ page }) => {
  const folder = temporaryFolder();
  await run(clone, "npm", "pack", "--pack-destination", folder);
  const prefix = await installGlobally(join(folder, readdirSync(folder)[0]));
  expectLightAndPortable(prefix, basename(clone));
  await expectWorking(prefix, page);
});

test("installed globally from a git URL, retrace is light and works", async ({ page }) => {
  const prefix = await installedFromGit;
  // npm builds in a clone inside its cache.
  expectLightAndPortable(prefix, "_cacache/tmp");
  await expectWorking(prefix, page);
});
