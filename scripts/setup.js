// Installs and builds whatever is missing or stale. It imports nothing from node_modules, which may not exist yet.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";

export const root = join(import.meta.dirname, "..");

const BUILD_STAMP = join(root, ".next/cache/retrace-build");
const SOURCES = [
  "app",
  "components",
  "lib",
  "public",
  "scripts",
  "next.config.js",
  "package.json",
  "package-lock.json",
];

/** Runs a command in the checkout with its output on standard error, and exits if it fails. */
export function run(command, args) {
  const shell = process.platform === "win32" && command === "npm";
  const { status, error } = spawnSync(command, args, { cwd: root, shell, stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  console.error(`\`${[command, ...args].join(" ")}\` failed${error ? `: ${error.message}` : "; its output is above"}.`);
  process.exit(status ?? 1);
}

function filesIn(path) {
  if (statSync(path).isFile()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

function digestOf(paths) {
  const hash = createHash("sha256");
  for (const file of paths.flatMap((path) => filesIn(join(root, path)))) {
    if (!file.endsWith(".test.ts")) hash.update(relative(root, file)).update(readFileSync(file));
  }
  return hash.digest("hex");
}

function readJson(path) {
  return existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), "utf8")) : undefined;
}

/** npm writes .package-lock.json last, so an interrupted install has none. Optional packages are other platforms'. */
function isInstalled() {
  if (!existsSync(join(root, "node_modules/.package-lock.json"))) return false;
  return Object.entries(readJson("package-lock.json").packages).every(
    ([folder, { version, optional }]) => !folder || optional || readJson(`${folder}/package.json`)?.version === version,
  );
}

function isBuilt() {
  if (!existsSync(join(root, "dist/retrace.js")) || !existsSync(join(root, "dist/pages"))) return false;
  return existsSync(BUILD_STAMP) && readFileSync(BUILD_STAMP, "utf8") === digestOf(SOURCES);
}

export function noteBuilt() {
  writeFileSync(BUILD_STAMP, digestOf(SOURCES));
}

export function ensureInstalled() {
  if (isInstalled()) return;
  console.error("Installing dependencies (once, about a minute)…");
  // The flags undo what an outer `npm install --global` or NODE_ENV=production would pass down.
  run("npm", ["ci", "--global=false", "--prefix", ".", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}

export function ensureBuilt() {
  if (isBuilt()) return;
  ensureInstalled();
  console.error("Building Retrace (about half a minute)…");
  run(process.execPath, ["scripts/build.js"]);
}
