import type { Fix } from "@/lib/model/diagnosis";
import type { Sight } from "@/lib/model/inventory";
import { isOpenStatus } from "@/lib/model/rating";
import { describeRef, type Ref, sameObject } from "@/lib/model/ref";
import { type Seen, withSight } from "@/lib/model/sight";
import type { IncidentDetail, Trace } from "@/lib/model/views";
import { counted } from "./phrases";
import { foldsNoise, printBriefly, printCaveats } from "./terminal";
import { printFixes, printIncident } from "./terminal-incident";
import { type TerminalOptions, TerminalPage } from "./terminal-page";
import { printTree } from "./terminal-trace";

const SIGHT_WORDS: Record<Sight, string[]> = {
  reading: [],
  "partly-hidden": ["partly hidden, so there may be more to it."],
  behind: ["behind, so this may be out of date."],
  "not-reading": ["not reading, so anything may be failing unseen."],
};

interface Diagnosed extends Seen {
  resource: Ref;
  trace: Trace | null;
  incidents: IncidentDetail[];
  context?: string;
}

/** What `why` prints: the verdict, the way to the blocker and its fix, and then the incidents on that way. */
export function renderDiagnosis(
  { resource, trace, incidents, context, ...seen }: Diagnosed,
  options: TerminalOptions,
): string {
  const page = new TerminalPage(options);
  const { sight, blindSpots } = withSight(seen);
  const { bold } = page.colors;
  const noise = incidents.filter(({ severity }) => severity === "noise");
  const serious = incidents.filter(({ severity }) => severity !== "noise");
  const fixes = trace?.blocker?.fixes ?? [];
  const isRepeat = (fix: Fix): boolean => fixes.some(({ title }) => title === fix.title);

  // Files that lack the object can still tell of its failures.
  const traced = trace?.root.state === "unread" ? null : trace;
  page.prose(traced?.verdict ?? verdict(resource, incidents, blindSpots.length > 0), 0, { paint: bold });
  const open = serious.filter(({ status }) => isOpenStatus(status));
  if (traced && !traced.blocker && open.length > 0)
    page.prose(
      `${traced.ready ? "All the same, it" : "It"} has a part in ${counted(open.length, "open incident")}.`,
      0,
      { paint: bold },
    );
  if (traced) printTree(page, traced);
  printFixes(page, fixes, { everyFix: true, context });

  // Beside a blocker, noise would only say that nothing needs doing yet.
  const folded = fixes.length > 0 || foldsNoise(incidents);
  for (const incident of folded ? serious : noise) {
    const layout = { everyFix: true, context: incident.context ?? context };
    printIncident(page, { ...incident, fixes: incident.fixes.filter((fix) => !isRepeat(fix)) }, layout);
  }
  if (folded) printBriefly(page, noise);
  printCaveats(page, "Sight", SIGHT_WORDS[sight]);
  printCaveats(page, "Not seen", blindSpots);
  return page.toString();
}

function verdict(ref: Ref, found: IncidentDetail[], partlyBlind: boolean): string {
  const name = describeRef(ref);
  const incidents = found.filter(({ severity }) => severity !== "noise");
  const where = partlyBlind ? " in what could be read" : "";
  if (found.length === 0) return `No failure of ${name} was found${where}.`;
  if (incidents.length === 0) return `Only noise was found for ${name}${where}.`;
  const blamed = incidents.filter(({ culprit }) => culprit && sameObject({ ...culprit, kind: culprit.type }, ref));
  const affected = incidents.flatMap(({ resources }) => resources.flatMap((one) => [one, one.owner ?? one]));
  if (blamed.length > 0 && !affected.some((one) => sameObject(one, ref))) {
    const tense = blamed.every(({ status }) => status === "recovered") ? "was" : "is";
    return `${name} ${tense} the culprit of ${counted(blamed.length, "incident")}.`;
  }
  const all = counted(incidents.length, "incident");
  const statuses = new Set(incidents.map(({ status }) => status));
  if (statuses.has("failing")) return `${name} is failing, in ${all}.`;
  if (statuses.has("waiting")) return `${name} is waiting for its controller to retry, after ${all}.`;
  if (statuses.has("quiet")) return `${name} has been quiet since ${all}, with no proof of recovery.`;
  return `${name} has recovered from ${all}.`;
}
