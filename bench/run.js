// `npm run bench [NAME...]` measures Retrace beside its peers. See docs/performance.md.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ensureBuilt, ensureInstalled, root } from "../scripts/setup.js";

ensureInstalled();
ensureBuilt();

// Node 20 cannot run TypeScript. Two folders deep, the test support finds the checkout as it does from e2e/support.
const outfile = join(root, "node_modules/.cache/retrace-bench.mjs");
const { build } = await import("esbuild");
await build({
  entryPoints: [join(root, "bench/main.ts")],
  outfile,
  bundle: true,
  format: "esm",
  platform: "node",
  packages: "external",
});
await import(pathToFileURL(outfile).href);
