import { readFile } from "node:fs/promises";
import { codeOf, messageOf, UserError } from "@/lib/model/errors";
import { isRecord } from "@/lib/model/json";
import type { IncidentDetail } from "@/lib/model/views";
import { describePermission, type Particulars } from "./particulars";

/** By id, the particulars that are accepted; with none listed, all are. */
export type Baseline = ReadonlyMap<string, string[] | undefined>;

/** Sorted, and without counts or times, so that the file changes only when the set of incidents does. */
export function formatBaseline(incidents: IncidentDetail[], particulars: Particulars): string {
  const known = incidents
    .filter(({ severity }) => severity !== "noise")
    .map((incident) => {
      const { id, cause, title } = incident;
      const only = particulars.of(incident);
      return { id, cause, title, ...(only.length > 0 && { only }) };
    })
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  return `${JSON.stringify({ version: 1, incidents: known }, null, 2)}\n`;
}

/** The output of `analyze --json` is a baseline too. */
export async function readBaseline(path: string): Promise<Baseline> {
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

  const known = new Map<string, string[] | undefined>();
  for (const [index, incident] of baseline.incidents.entries()) {
    if (!isRecord(incident) || typeof incident.id !== "string") throw unusable(`incident ${index + 1} has no "id"`);
    const { only = permissionsIn(incident.permissions) } = incident;
    if (only !== undefined && !isTextList(only))
      throw unusable(`"only" of incident ${index + 1} is not a list of texts`);
    // Nobody has accepted what was only noise then, should it become a failure.
    if (incident.severity !== "noise") known.set(incident.id, only);
  }
  return known;
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

function permissionsIn(listed: unknown): string[] | undefined {
  if (!Array.isArray(listed)) return undefined;
  return listed
    .filter(isRecord)
    .map(({ verb, resource, group = "" }) =>
      describePermission({ verb: String(verb), resource: String(resource), group: String(group) }),
    );
}
