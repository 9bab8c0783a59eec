// npm runs this for `npm pack`, for an install from git, and after an install in a checkout. Only the first two build.
// package.json bundles one small dependency, which makes npm unpack this package before the rest: otherwise the
// nested install below destroys dependencies while they are being unpacked.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { ensureBuilt, root } from "./setup.js";

const { _PACOTE_NO_PREPARE_: nestedInstall, npm_config_global: global, npm_command: command } = process.env;

/**
 * For a git URL, npm first installs inside its clone, and that install inherits --global: it links the global
 * folder to the clone, which is then deleted. An empty folder in place of the link lets the real install finish.
 */
function undoGlobalLink() {
  const installed = join(process.env.npm_config_global_prefix ?? "", "lib/node_modules/kube-retrace");
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  if (realpathSync(installed) !== realpathSync(root)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

const isInCheckout = ["ci", "install"].includes(command) && process.env.npm_config_local_prefix === root;

if (nestedInstall && global === "true") undoGlobalLink();
else if (!nestedInstall && (!isInCheckout || global === "true")) ensureBuilt();
