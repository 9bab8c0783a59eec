import { affectedBy, MAX_RELATIONS, Relations } from "@/lib/incidents/relations";
import { isNoise } from "@/lib/incidents/severity";
import type { IncidentRecord } from "@/lib/model/incident";
import { foldedIn, type ViewerStore } from "./viewer-store";

/** Relations that are complete for this one incident. Indexing every object of a fleet would take far longer. */
export async function relationsOf(viewerStore: ViewerStore, record: IncidentRecord): Promise<Relations> {
  const { index, access } = viewerStore;
  const { records, folding } = await foldedIn(viewerStore, record.scope);
  const names = new Set(affectedBy(record).map(({ name }) => name));
  const near = records.filter(
    ({ fingerprint, resources }) =>
      fingerprint === record.fingerprint ||
      resources.some(({ ref, owner }) => names.has(ref.name) || (owner && names.has(owner.name))),
  );

  const stored = [...index.byScope].flatMap(([scope, own]) =>
    scope === record.scope ? [] : own.filter(({ fingerprint }) => fingerprint === record.fingerprint),
  );
  const twins = (await Promise.all(stored.map((twin) => access.narrow(twin))))
    .filter((twin): twin is IncidentRecord => twin !== null && !isNoise(twin))
    .slice(0, MAX_RELATIONS);
  const elsewhere = await Promise.all(
    twins.map(async ({ scope }) => [scope, (await foldedIn(viewerStore, scope)).folding] as const),
  );
  return new Relations([...near, ...twins], folding, new Map(elsewhere));
}
