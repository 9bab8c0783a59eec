import { readerOf } from "@/lib/dump/reader";
import { standInKind } from "@/lib/ecosystems/edges";
import { pluralOf } from "@/lib/kube/kinds";
import { UserError } from "@/lib/model/errors";
import { FILES_SCOPE } from "@/lib/model/incident";
import { describeRef, type Ref } from "@/lib/model/ref";
import { existsIn } from "@/lib/model/trace-nodes";
import type { FileFindings } from "@/lib/pipeline/read-files";
import type { Classifier } from "@/lib/rules/classifier";
import { traceObject } from "@/lib/trace/trace";
import type { Inspection } from "./inspect";

type Named = Ref & { kind: string };

/** What `inspectCluster` gives, from files that have been read and checked. */
export async function inspectFiles(
  findings: FileFindings,
  asked?: { object: Named; classifier: Classifier },
): Promise<Inspection> {
  const { records, unread, dump } = findings;
  const inspection = { scope: FILES_SCOPE, exists: null, records, marks: [], blindSpots: unread };
  if (!asked) return inspection;
  const ref = await locate(asked.object, findings);
  const witnesses = {
    scope: FILES_SCOPE,
    reader: readerOf(dump),
    classifier: asked.classifier,
    records,
    now: dump.moment ?? Date.now(),
  };
  const trace = await traceObject(ref, witnesses);
  const { state, message } = trace.root;
  return {
    ...inspection,
    ref,
    trace,
    exists: existsIn(trace),
    blindSpots: state === "unread" && message ? [message, ...unread] : unread,
  };
}

/** Files have no context to take a namespace from, so a name that they have in only one needs none. */
async function locate({ kind, name, namespace }: Named, { records, dump }: FileFindings): Promise<Named> {
  const named = records.flatMap(({ resources }) => resources.flatMap(({ ref, owner }) => (owner ? [ref, owner] : ref)));
  const lookup = await readerOf(dump).resolve({ kind });
  const type = lookup.state === "found" ? lookup.value : undefined;
  const spelled = type?.kind ?? named.map((ref) => ref.kind).find((one) => one && isSpelling(kind, one));
  const standIn = spelled ? undefined : standInKind(kind);
  if (standIn) return { ...standIn, namespace: namespace ?? "default", name };
  if (!spelled) throw new UserError(`The files hold no kind "${kind}", and no failure in them names one.`);
  const ref = { ...(type?.group && { group: type.group }), kind: spelled, name };
  if (type?.namespaced === false) return ref;
  const held = dump.collections.find((collection) => collection.type === type)?.objects.values() ?? [];
  const namesakes = [...held, ...named.filter((one) => one.kind === spelled)].filter((one) => one.name === name);
  const places = namespace ? [namespace] : [...new Set(namesakes.flatMap((one) => one.namespace ?? []))];
  if (places.length > 1) throw new UserError(`${describeRef(ref)} is in ${places.join(", ")}; choose one with -n.`);
  return { ...ref, ...(places[0] && { namespace: places[0] }) };
}

function isSpelling(given: string, kind: string): boolean {
  return [kind.toLowerCase(), pluralOf(kind)].includes(given.toLowerCase());
}
