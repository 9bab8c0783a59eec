import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { temporaryFolder } from "../e2e/support/retrace";

const START = Date.parse("2026-05-04T00:00:00Z");
const KINDS = ["Widget", "Gadget", "Bucket", "Database", "Route"];
const PROGRESS = [
  "Reconciling",
  "Observed state matches the desired state",
  "Ensured that the child deployment is up to date",
  "Updated status conditions",
  "Finished reconciling, next run is scheduled",
];

/** The same numbers on every machine (a Lehmer generator). */
function seeded(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * below);
  };
}

/** Each has a part that changes with every attempt or object, as real errors do. */
function errorFor(choice: number, namespace: string, name: string, random: (below: number) => number): string {
  return [
    `creating the pod: pods "${name}-${random(99_999)}" is forbidden: exceeded quota: compute, requested: pods=1, used: pods=10, limited: pods=10`,
    `saving status: Operation cannot be fulfilled on widgets.example.io "${name}": the object has been modified; please apply your changes to the latest version and try again`,
    `configmaps is forbidden: User "system:serviceaccount:ops:manager" cannot create resource "configmaps" in API group "" in the namespace "${namespace}"`,
    `reading credentials: Secret "database-login" not found`,
    `Get "https://registry.example.com/v2/": read tcp 10.1.0.7:${32_768 + random(28_000)}->10.2.0.9:443: read: connection reset by peer`,
    `Internal error occurred: failed calling webhook "policy.example.com": failed to call webhook: Post "https://policy.ops.svc:443/check?timeout=10s": no endpoints available for service "policy"`,
  ][choice] as string;
}

interface LogShape {
  lines: number;
  /** Every so many lines, one is a failure. */
  failEvery: number;
  /** Every other line is klog, and not JSON. */
  mixed?: boolean;
  /** Makes each failure one of so many missing ConfigMaps, and so incidents. */
  incidents?: number;
  millisPerLine?: number;
}

/** Lines of about 300 bytes, about 1,000 objects. */
function* seededLog({ lines, failEvery, mixed, incidents, millisPerLine = 10 }: LogShape): Generator<string> {
  const random = seeded(20_260_504);
  let chunk = "";
  for (let line = 0; line < lines; line += 1) {
    const object = incidents ? line % incidents : random(1000);
    const [kind = "", namespace, name] = [
      KINDS[object % 5],
      `team-${object % 40}`,
      `app-${incidents ? `${object}-${random(3)}` : object}`,
    ];
    const ts = new Date(START + line * millisPerLine).toISOString();
    const failed = line % failEvery === failEvery - 1;
    const error = incidents
      ? `reading settings: ConfigMap "settings-${object}" not found`
      : failed && errorFor(object % 6, namespace, name, random);
    const msg = failed ? "Reconciler error" : (PROGRESS[random(5)] as string);
    const reconcileID = `${line.toString(16).padStart(8, "0")}-7d1c-4b6e-9f20-${(1e11 + random(1e9)).toFixed()}`;
    const fields = {
      controller: kind.toLowerCase(),
      controllerGroup: "example.io",
      controllerKind: kind,
      namespace,
      name,
      reconcileID,
    };
    if (mixed && random(2)) {
      const pairs = Object.entries({ ...(error && { err: error }), ...fields }).map(
        ([key, value]) => `${key}=${JSON.stringify(value)}`,
      );
      chunk += `${failed ? "E" : "I"}${ts.slice(5, 7)}${ts.slice(8, 10)} ${ts.slice(11, 23)}000       1 controller.go:316] "${msg}" ${pairs.join(" ")}\n`;
    } else {
      chunk += `${JSON.stringify({ level: failed ? "error" : "info", ts, msg, ...fields, [kind]: { name, namespace }, ...(error && { error }) })}\n`;
    }
    if (chunk.length < 1e6 && line < lines - 1) continue;
    yield chunk;
    chunk = "";
  }
}

/** Returns the path of a temporary file. */
export async function writeLog(shape: LogShape): Promise<string> {
  const path = join(temporaryFolder(), "controller.log");
  await pipeline(seededLog(shape), createWriteStream(path));
  return path;
}
