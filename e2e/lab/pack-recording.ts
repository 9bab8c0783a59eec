import { readFileSync, writeFileSync } from "node:fs";
import { homedir, hostname, networkInterfaces } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { lab } from "../support/lab";
import { ROOT } from "../support/retrace";

const MAX_BYTES = 500_000;

interface Step {
  fingerprint?: string;
  diagnosis?: { verdict: string };
  list?: object;
}

/** Live checks repeat every few seconds. Those that change a verdict, and each incident's last, tell the whole story. */
function withoutRepeatedChecks(steps: Step[]): Step[] {
  const last = new Map(steps.map((step) => [step.fingerprint, step]));
  const verdicts = new Map<string | undefined, string>();
  return steps.filter((step) => {
    if (!step.diagnosis) return true;
    const changed = verdicts.get(step.fingerprint) !== step.diagnosis.verdict;
    verdicts.set(step.fingerprint, step.diagnosis.verdict);
    return changed || last.get(step.fingerprint) === step;
  });
}

/** The lab's pods share the host's name, which the control plane puts in its identities. */
function withoutHostname(text: string): string {
  const leading = `\\b${hostname()}(?=_[0-9a-f]{8}-| took the Lease)`;
  const trailing = `(?<=/hostname":"|default-scheduler-)${hostname()}\\b`;
  return text.replace(new RegExp(`${leading}|${trailing}`, "g"), "control-plane");
}

/** They share its addresses too. */
function withoutAddresses(text: string): string {
  return Object.values(networkInterfaces())
    .flatMap((addresses = []) => addresses.filter(({ internal }) => !internal))
    .reduce((rest, { address, family }) => rest.replaceAll(address, family === "IPv4" ? "127.0.0.1" : "::1"), text);
}

/** Go's stacks name the folders in which the operator was built. They are left as `go build -trimpath` would. */
function withoutBuildFolders(text: string): string {
  return text.replace(/(?<=\\t)\/[\w./-]*?\/(?:pkg\/mod|go\/src)\//g, "");
}

/** Of the cluster's objects, these fields describe the machine that the lab ran on. No trace reads them. */
const OF_THIS_MACHINE = ["hostPath", "nodeInfo", "images", "kubectl.kubernetes.io/last-applied-configuration"];

function withoutMachine(key: string, value: unknown): unknown {
  // The runtime puts a registry before the name of the lab's local image.
  if (key === "image" && typeof value === "string") return value.replace(/^docker\.io\//, "");
  const isCertificate = typeof value === "string" && value.startsWith("-----BEGIN");
  return OF_THIS_MACHINE.includes(key) || isCertificate ? undefined : value;
}

/** Makes a raw recording into the demo's, unless it is too big or tells anything about this machine. */
export function packRecording(path: string): void {
  const steps = readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line): Step => JSON.parse(line));
  const text = withoutRepeatedChecks(steps)
    .map((step) => `${JSON.stringify(step, step.list && withoutMachine)}\n`)
    .map(withoutBuildFolders)
    .join("");
  const giveaways = [ROOT, lab.dir, `${homedir()}/`, process.execPath, "PRIVATE KEY", "eyJhbGci"];
  const leak = giveaways.find((giveaway) => text.includes(giveaway));
  if (leak) throw new Error(`The recording contains "${leak}", so it was not kept.`);

  const packed = gzipSync(withoutAddresses(withoutHostname(text)), { level: 9 });
  if (packed.length > MAX_BYTES)
    throw new Error(`The recording takes ${packed.length} bytes; the limit is ${MAX_BYTES}.`);
  writeFileSync(join(ROOT, "public/demo.ndjson.gz"), packed);
}
