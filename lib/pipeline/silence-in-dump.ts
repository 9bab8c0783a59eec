import { boundedReader, seenIn } from "@/lib/diagnosis/live/bounded-reader";
import { entriesFromSilence } from "@/lib/diagnosis/silent";
import type { Dump } from "@/lib/dump/dump";
import { readerOf } from "@/lib/dump/reader";
import { isBuiltIn } from "@/lib/kube/kinds";
import type { Entry } from "@/lib/model/entry";

const JUDGED_BUILT_IN = /^(?:Ingress|PersistentVolumeClaim|(?:Validating|Mutating)WebhookConfiguration)$/;
/** A bounded reader multiplies this for a dump. */
const READS = 25;

/** The failures that show only once all of a dump's objects can be compared. */
export async function silenceIn(dump: Dump): Promise<Entry[]> {
  const { moment } = dump;
  if (!dump.hasObjects || moment === null) return [];
  const whole = readerOf(dump);
  const shared = boundedReader(whole, READS);
  const entries: Entry[] = [];
  for (const { type } of dump.collections.filter(({ type }) => !isBuiltIn(type) || JUDGED_BUILT_IN.test(type.kind))) {
    for (const object of seenIn(await whole.list(type)))
      entries.push(...(await entriesFromSilence(object, shared, moment)));
  }
  return entries;
}
