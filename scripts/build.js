// Builds the CLI and the server into dist/, then the pages into .next/. `--server` skips the pages.
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { noteBuilt, root } from "./setup.js";

const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

async function buildServer() {
  rmSync(join(root, "dist"), { recursive: true, force: true });
  // Split, so that `analyze` loads neither the Kubernetes client nor the web server.
  await build({
    absWorkingDir: root,
    entryPoints: {
      retrace: "lib/cli/main.ts",
      "collector-thread": "lib/server/collector-thread.ts",
      supervisor: "lib/run/supervisor.ts",
      "import-thread": "lib/server/import-thread.ts",
    },
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    packages: "external",
    define: { RETRACE_VERSION: JSON.stringify(version) },
    logLevel: "warning",
  });
  chmodSync(join(root, "dist/retrace.js"), 0o755);
}

function buildPages() {
  const { status, stdout } = spawnSync(process.execPath, [join(root, "node_modules/next/dist/bin/next"), "build"], {
    cwd: root,
    stdio: ["ignore", "pipe", "inherit"],
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1" },
  });
  // Next's report of routes and settings is of use only when the build has failed.
  if (status !== 0) throw new Error(`The pages could not be built.\n${stdout}`);
  const built = readdirSync(join(root, ".next"), { recursive: true, withFileTypes: true });
  const link = built.find((file) => file.isSymbolicLink());
  if (link)
    throw new Error(`npm would drop the symlink ${link.name} from .next: a page imports a server-only package.`);
}

await buildServer();
if (!process.argv.includes("--server")) {
  buildPages();
  noteBuilt();
}
