import { readFile } from "node:fs/promises";
import { codeOf, messageOf, UserError } from "@/lib/model/errors";
import { isRecord } from "@/lib/model/json";
import type { Incident } from "@/lib/model/views";

/** Sorted, and without counts or times, so that the file changes only when the set of incidents does. */
export function formatBaseline(incidents: Incident[]): string {
  const known = incidents
    .filter(({ severity }) => severity !== "noise")
    .map(({ id, cause, title }) => ({ id, cause, title }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  return `${JSON.stringify({ version: 1, incidents: known }, null, 2)}\n`;
}

/** The ids of known incidents. The output of `analyze --json` is a baseline too. */
export async function readBaseline(path: string): Promise<Set<string>> {
  const unusable = (reason: string): UserError =>
    new UserError(`Cannot use the baseline ${path}: ${reason}. Make one with --write-baseline ${path}.`);
  const bytes = await readFile(path).catch((error: unknown) => {
    throw unusable(codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error));
  });
  // PowerShell's `>` writes UTF-16.
  const text = new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
  let baseline: unknown;
  try {
    baseline = JSON.parse(text);
  } catch {
    throw unusable("it is not JSON");
  }
  if (!isRecord(baseline) || !Array.isArray(baseline.incidents)) throw unusable('it has no list of "incidents"');
  if ((baseline.version ?? 1) !== 1) throw unusable("it is of a version that this Retrace does not know");

  const ids = new Set<string>();
  for (const [index, incident] of baseline.incidents.entries()) {
    if (!isRecord(incident) || typeof incident.id !== "string") throw unusable(`incident ${index + 1} has no "id"`);
    // Nobody has accepted what was only noise then, should it become a failure.
    if (incident.severity !== "noise") ids.add(incident.id);
  }
  return ids;
}
