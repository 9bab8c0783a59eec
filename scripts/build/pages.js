import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "esbuild";
import { root } from "../setup.js";

const PAGES = join(root, "dist/pages");

function runNext() {
  const { status, stdout } = spawnSync(process.execPath, [join(root, "node_modules/next/dist/bin/next"), "build"], {
    cwd: root,
    stdio: ["ignore", "pipe", "inherit"],
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  });
  // Next's report of routes and settings is of use only when the build has failed.
  if (status !== 0) throw new Error(`The pages could not be built.\n${stdout}`);
}

/** Next's standalone output holds the pages and the files of Next that serve them, but not what a browser fetches. */
function takeStandaloneOutput() {
  for (const folder of [".next/static", "public"]) cpSync(join(root, folder), join(PAGES, folder), { recursive: true });
  for (const folder of [".next", "node_modules"]) {
    cpSync(join(root, ".next/standalone", folder), join(PAGES, folder), {
      recursive: true,
      filter: (path) => !path.endsWith(".map"),
    });
  }
}

/** Next records the folder that it built in, which means nothing where the package is installed. */
function forgetBuildFolder() {
  const file = join(PAGES, ".next/required-server-files.json");
  const settings = JSON.parse(readFileSync(file, "utf8"), (_key, value) => (value === root ? "." : value));
  writeFileSync(file, JSON.stringify(settings));
}

/** Next does not list what it bundles, so esbuild follows the same imports. */
async function importedByPages() {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["app/**/*.tsx"],
    outdir: PAGES,
    write: false,
    bundle: true,
    splitting: true,
    format: "esm",
    external: ["next", "node:*", "*.css"],
    metafile: true,
    logLevel: "error",
  });
  return [...Object.keys(metafile.inputs), "node_modules/tailwindcss/index.css"];
}

/** Builds dist/pages, and returns the files that went into it. */
export async function buildPages() {
  runNext();
  takeStandaloneOutput();
  forgetBuildFolder();
  const shipped = readdirSync(PAGES, { recursive: true, withFileTypes: true });
  const link = shipped.find((file) => file.isSymbolicLink());
  if (link) throw new Error(`npm would drop the symlink ${link.name}: a page imports a server-only package.`);
  const copied = shipped
    .filter((file) => file.isFile())
    .map((file) => relative(PAGES, join(file.parentPath, file.name)));
  return [...copied, ...(await importedByPages())];
}
