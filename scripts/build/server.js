import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "../setup.js";

const DIST = join(root, "dist");
const { version, dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Bundled CommonJS asks for Node's own modules through `require`, which an ES module lacks. */
const REQUIRE = 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);';

/** Bundles the CLI and its threads into dist/, and returns the files that went into them. */
export async function buildServer() {
  mkdirSync(DIST, { recursive: true });
  for (const name of readdirSync(DIST)) if (name.endsWith(".js")) rmSync(join(DIST, name));
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: {
      retrace: "lib/cli/main.ts",
      "collector-thread": "lib/server/collector-thread.ts",
      supervisor: "lib/run/supervisor.ts",
      "import-thread": "lib/server/import-thread.ts",
    },
    outdir: DIST,
    bundle: true,
    // Split, so that `analyze` loads neither the Kubernetes client nor the web server.
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // npm installs these beside the bundle. Every other package is a devDependency, and goes into it.
    external: Object.keys(dependencies),
    banner: { js: REQUIRE },
    define: { RETRACE_VERSION: JSON.stringify(version) },
    metafile: true,
    logLevel: "warning",
  });
  chmodSync(join(DIST, "retrace.js"), 0o755);
  return Object.keys(metafile.inputs);
}
