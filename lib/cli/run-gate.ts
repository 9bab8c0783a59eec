import { writeFile } from "node:fs/promises";
import { type Baseline, formatBaseline } from "@/lib/ci/baseline";
import { excuseFor, withBaseline } from "@/lib/ci/gate";
import { Variants } from "@/lib/ci/variants";
import { messageOf } from "@/lib/model/errors";
import type { Analysis, IncidentDetail } from "@/lib/model/views";
import { counted } from "@/lib/reports/phrases";
import { withPortableIds } from "@/lib/run/portable-ids";
import type { OutputEnd } from "@/lib/server/collector-protocol";
import type { GateFlags } from "./flags";
import { say, unreadOf } from "./run-notices";

/** The status that the run's incidents call for, by the rules of `analyze`. */
export async function gate(
  failed: IncidentDetail[],
  end: OutputEnd,
  { failOn, writeBaseline }: GateFlags,
  baseline: Baseline | undefined,
): Promise<number> {
  if (unreadOf(end) && (failOn ?? writeBaseline)) {
    say(`The output was not read in full, so ${writeBaseline ? "no baseline was written" : "the run cannot pass"}.`);
    return 2;
  }
  const variants = new Variants(end.variants);
  const stats = { lines: end.lines, failures: failed.reduce((total, { count }) => total + count, 0) };
  const found: Analysis = { version: 1, stats, incidents: withPortableIds(failed), warnings: [], unread: [] };
  const { incidents, warnings } = baseline ? withBaseline(found, baseline, variants) : found;
  for (const warning of warnings) say(warning);
  const known = incidents.filter(({ known, severity }) => known && severity !== "noise");
  if (known.length > 0) say(`The baseline accepts ${counted(known.length, "incident")}.`);
  try {
    if (writeBaseline) await writeFile(writeBaseline, formatBaseline(incidents, variants));
  } catch (error) {
    say(`Cannot write the baseline ${writeBaseline}: ${messageOf(error)}.`);
    return 2;
  }
  const failing = failOn ? incidents.filter((incident) => !excuseFor(incident, failOn)) : [];
  for (const { title } of failing) say(`Fails --fail-on ${failOn}: ${title}`);
  return failing.length > 0 ? 1 : 0;
}
