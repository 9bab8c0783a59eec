import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

/** Not under the home directory, which PostgreSQL's unprivileged user could not enter. */
const CACHE = join(tmpdir(), `retrace-test-programs-${process.getuid?.() ?? ""}`);
/** Debian's Alertmanager reads its templates from here and nowhere else, so unpacking it needs root. */
const TEMPLATES = "/usr/share/prometheus/alertmanager";

/** For each program, in order of preference: in Debian 12, promtool is part of the server's package. */
const PACKAGES = {
  "prometheus-alertmanager": ["prometheus-alertmanager"],
  promtool: ["promtool", "prometheus"],
  initdb: ["postgresql"],
  pgbouncer: ["pgbouncer"],
};

/** What Debian lacks. */
const CONDA_PACKAGES = { "oauth2-proxy": "oauth2-proxy=7" };

type DebianName = keyof typeof PACKAGES;
type Name = DebianName | keyof typeof CONDA_PACKAGES;

export type Program = { path: string; skipReason?: undefined } | { path?: undefined; skipReason: string };

/** Finds an installed program, or unpacks its packages into a cache: unlike installing, that starts no service. */
export function findProgram(name: Name): Program {
  const root = join(CACHE, name);
  const onPath = (process.env.PATH ?? "").split(delimiter);
  const locate = (): string | undefined =>
    [
      ...onPath,
      ...postgresFolders("/"),
      join(root, "bin"),
      join(root, "usr/bin"),
      join(root, "usr/sbin"),
      ...postgresFolders(root),
    ]
      .map((folder) => join(folder, name))
      .find((path) => existsSync(path));
  try {
    if (!locate()) install(name, root);
    const path = locate();
    if (!path) throw new Error("they do not hold it");
    if (existsSync(join(root, TEMPLATES))) cpSync(join(root, TEMPLATES), TEMPLATES, { recursive: true, force: false });
    return { path };
  } catch (error) {
    const skipReason = `${name} is not installed, and its packages could not be unpacked: ${error}`;
    if (process.env.CI === "true") throw new Error(skipReason);
    return { skipReason };
  }
}

/** Where an unpacked program finds the libraries that came with it. */
export function libraryPath(name: Name): string {
  const folders = ["lib", "usr/lib"].flatMap((folder) => foldersIn(join(CACHE, name, folder)));
  return folders.filter((folder) => folder.includes("-linux-")).join(delimiter);
}

function foldersIn(parent: string): string[] {
  return existsSync(parent) ? readdirSync(parent).map((name) => join(parent, name)) : [];
}

function postgresFolders(root: string): string[] {
  return foldersIn(join(root, "usr/lib/postgresql")).map((version) => join(version, "bin"));
}

function install(name: Name, destination: string): void {
  mkdirSync(CACHE, { recursive: true });
  chmodSync(CACHE, 0o755);
  if (name === "oauth2-proxy")
    execFileSync("micromamba", ["create", "-qy", "-p", destination, "-c", "conda-forge", CONDA_PACKAGES[name]]);
  else unpack(name, destination);
}

function unpack(name: DebianName, destination: string): void {
  const folder = mkdtempSync(join(CACHE, "unpacking-"));
  const run = (command: string, ...args: string[]): string =>
    execFileSync(command, args, { cwd: folder, encoding: "utf8", stdio: "pipe", env: { ...process.env, LC_ALL: "C" } });
  // Package lists of its own leave the machine's alone, and work where those are missing or stale.
  const apt = ["-o", `Dir::State::Lists=${join(folder, "lists")}`, "-o", `Dir::Cache=${folder}`];
  try {
    mkdirSync(join(folder, "lists", "partial"), { recursive: true });
    run("apt-get", ...apt, "update");
    const wanted = PACKAGES[name].find((one) => /Candidate: \d/.test(run("apt-cache", ...apt, "policy", one))) ?? name;
    const plan = run("apt-get", ...apt, "install", "--simulate", "--no-install-recommends", wanted);
    const missing = [...plan.matchAll(/^Inst (\S+)/gm)].map(([, one = ""]) => one);
    run("apt-get", ...apt, "download", ...new Set([wanted, ...missing]));
    for (const file of readdirSync(folder)) if (file.endsWith(".deb")) run("dpkg-deb", "--extract", file, "root");
    // Another test file may have unpacked it meanwhile.
    if (!existsSync(destination)) renameSync(join(folder, "root"), destination);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
