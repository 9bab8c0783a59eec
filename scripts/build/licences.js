import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { root } from "../setup.js";

const PACKAGE_FOLDER = /^(?:node_modules\/(?:@[^/]+\/)?[^/]+\/)+/;
const LICENCE_FILE = /(?:^|\/)(?:licen[cs]e|copying|notice)(?:[-_]\w+)?(?:\.md|\.txt)?$/i;
const RULE = "=".repeat(80);

const withSlashes = (path) => path.replaceAll("\\", "/");

/** A package's own notices, and those of the code that it has bundled in turn, as Next does. */
function noticesOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder, { recursive: true })
    .map(withSlashes)
    .filter((path) => LICENCE_FILE.test(path) && !path.startsWith("node_modules/"));
  const notices = files.map((path) => ({
    holder: dirname(path) === "." ? `${name} ${version}` : `${name} ${version}: ${dirname(path)}`,
    text: readFileSync(join(folder, path), "utf8").trim(),
  }));
  if (files.some((path) => dirname(path) === ".")) return notices;
  if (!license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const credit = author ? `, by ${author.name ?? author}` : "";
  return [{ holder: `${name} ${version}`, text: `${license}${credit}. The package has no licence file.` }, ...notices];
}

/** Writes the licence of each package that one of `files`, which are relative to the checkout, belongs to. */
export function writeLicences(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(withSlashes(file)) ?? []));
  const holdersByText = new Map();
  for (const { holder, text } of [...folders].sort().flatMap((folder) => noticesOf(join(root, folder)))) {
    holdersByText.set(text, [...(holdersByText.get(text) ?? []), holder]);
  }
  const sections = [...holdersByText].map(([text, holders]) => [RULE, ...holders, RULE, "", text].join("\n"));
  const heading = [
    "This folder holds code of the packages below, each under its own licence.",
    "Where a package bundles others, all their notices are given, also for parts that Retrace leaves out.",
  ].join("\n");
  writeFileSync(join(root, "dist/THIRD-PARTY-LICENSES.txt"), `${[heading, ...sections].join("\n\n")}\n`);
}
