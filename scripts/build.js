// Builds all that the package runs into dist/: the pages, the CLI with its server, and their licences.
// `--server` rebuilds only the CLI and the server.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { writeLicences } from "./build/licences.js";
import { buildPages } from "./build/pages.js";
import { buildServer } from "./build/server.js";
import { noteBuilt, root } from "./setup.js";

if (process.argv.includes("--server")) {
  await buildServer();
} else {
  rmSync(join(root, "dist"), { recursive: true, force: true });
  const inPages = await buildPages();
  const inServer = await buildServer();
  writeLicences([...inPages, ...inServer]);
  noteBuilt();
}
