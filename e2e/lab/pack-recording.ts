import { readFileSync, writeFileSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { lab } from "../support/lab";
import { ROOT } from "../support/retrace";

const MAX_BYTES = 500_000;

interface Step {
  fingerprint?: string;
  diagnosis?: { verdict: string };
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

/** The lab's pods share the host's name, and the controller manager leads as `<hostname>_<uuid>`. */
function withoutHostname(text: string): string {
  return text.replace(new RegExp(`\\b${hostname()}(?=_[0-9a-f]{8}-| took the Lease)`, "g"), "control-plane");
}

/** Makes a raw recording into the demo's, unless it is too big or tells anything about this machine. */
export function packRecording(path: string): void {
  const steps = readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line): Step => JSON.parse(line));
  const text = withoutRepeatedChecks(steps)
    .map((step) => `${JSON.stringify(step)}\n`)
    .join("");
  const giveaways = [ROOT, lab.dir, `${homedir()}/`, process.execPath, "PRIVATE KEY", "eyJhbGci"];
  const leak = giveaways.find((giveaway) => text.includes(giveaway));
  if (leak) throw new Error(`The recording contains "${leak}", so it was not kept.`);

  const packed = gzipSync(withoutHostname(text), { level: 9 });
  if (packed.length > MAX_BYTES)
    throw new Error(`The recording takes ${packed.length} bytes; the limit is ${MAX_BYTES}.`);
  writeFileSync(join(ROOT, "public/demo.ndjson.gz"), packed);
}
