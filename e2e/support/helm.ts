import { execFile } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { lab } from "./lab";
import { ROOT, temporaryFolder } from "./retrace";

const TOOLS = process.env.LAB_TOOLS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "lab-cluster");
const PREFIX = join(TOOLS, "helm");
const HELM = join(PREFIX, "bin/helm");
const run = promisify(execFile);

export const CHART = join(ROOT, "deploy/chart");

/** Runs Helm on the lab, after installing it from conda-forge if need be. */
export async function helm(args: string[], values?: object): Promise<string> {
  if (!existsSync(HELM))
    await run("micromamba", ["create", "-yq", "-p", PREFIX, "-c", "conda-forge", "kubernetes-helm"]);
  const home = temporaryFolder();
  const file = join(home, "values.json");
  writeFileSync(file, JSON.stringify(values ?? {}));
  const env = { ...lab.env, HOME: home };
  return (await run(HELM, [...args, ...(values ? ["--values", file] : [])], { env })).stdout;
}
