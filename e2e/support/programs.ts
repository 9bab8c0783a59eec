import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "retrace-tests");

/** In order of preference: before Debian 12, promtool was part of the server's package. */
const PACKAGES = {
  "prometheus-alertmanager": ["prometheus-alertmanager"],
  promtool: ["promtool", "prometheus"],
};

/** Debian's Alertmanager reads its templates from here and nowhere else, so unpacking it needs root. */
const TEMPLATES = "/usr/share/prometheus/alertmanager";

export type Program = { path: string; skipReason?: undefined } | { path?: undefined; skipReason: string };

/** Finds a program on the PATH, or unpacks Debian's package into a cache: unlike installing, that starts no service. */
export function findProgram(name: keyof typeof PACKAGES): Program {
  const unpacked = join(CACHE, name);
  const cacheIsWhole = name === "promtool" || existsSync(TEMPLATES);
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...(cacheIsWhole ? [CACHE] : [])];
  const path = folders.map((folder) => join(folder, name)).find((candidate) => existsSync(candidate));
  if (path) return { path };
  try {
    unpack(name, unpacked);
    return { path: unpacked };
  } catch (error) {
    const skipReason = `${name} is not on the PATH, and Debian's package could not be unpacked: ${error}`;
    if (process.env.CI === "true") throw new Error(skipReason);
    return { skipReason };
  }
}

function unpack(name: keyof typeof PACKAGES, destination: string): void {
  mkdirSync(CACHE, { recursive: true });
  const folder = mkdtempSync(join(CACHE, "unpacking-"));
  const run = (command: string, ...args: string[]): string =>
    execFileSync(command, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
  // Package lists of its own leave the machine's alone, and work where those are missing or stale.
  const apt = ["-o", `Dir::State::Lists=${join(folder, "lists")}`, "-o", `Dir::Cache=${folder}`];
  try {
    mkdirSync(join(folder, "lists", "partial"), { recursive: true });
    run("apt-get", ...apt, "update");
    const offered = PACKAGES[name].find((candidate) =>
      /Candidate: \d/.test(run("env", "LC_ALL=C", "apt-cache", ...apt, "policy", candidate)),
    );
    run("apt-get", ...apt, "download", offered ?? name);
    const archive = readdirSync(folder).find((file) => file.endsWith(".deb")) ?? "";
    run("dpkg-deb", "--extract", archive, "root");
    if (name === "prometheus-alertmanager")
      cpSync(join(folder, "root", TEMPLATES), TEMPLATES, { recursive: true, force: false });
    renameSync(join(folder, "root/usr/bin", name), destination);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
