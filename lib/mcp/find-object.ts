import { SHORT_NAMES } from "@/lib/kube/api-resources";
import { describeRef, type Ref } from "@/lib/model/ref";
import type { Incident } from "@/lib/model/views";

const MOST_SUGGESTED = 5;

type Find = (filter: { resource: string } | { q: string }) => Promise<Incident[]>;

interface Found {
  resource: Ref;
  /** Those that affect it, and those that it is the culprit of. */
  incidents: Incident[];
  /** Why finding none proves little. */
  caveat?: string;
}

/** With no cluster to look the kind up in, it is matched against the kinds of what incidents name. */
export async function findObject({ kind, namespace, name }: Ref & { kind: string }, find: Find): Promise<Found> {
  const [given = ""] = kind.toLowerCase().split(".");
  const spelled = SHORT_NAMES.get(given) ?? given;
  const mentioning = await find({ q: `"${name}"` });
  const answer = async (resource: Ref): Promise<Found> => ({
    resource,
    incidents: await find({ resource: `${resource.kind}/${resource.namespace ?? ""}/${name}` }),
  });

  for (const candidate of namespace ? [namespace, undefined] : [undefined, "default"]) {
    const affecting = await find({ resource: `/${candidate ?? ""}/${name}` });
    const match = [...affecting, ...mentioning]
      .flatMap(objectsIn)
      .find((ref) => ref.name === name && ref.namespace === candidate && spellingsOf(ref).includes(spelled));
    if (match) return answer({ kind: match.kind, namespace: candidate, name });
  }
  // An incident lists only its first resources, so the object may be among the rest.
  const found = await answer({ kind: SHORT_NAMES.get(given) ?? kind, namespace, name });
  const namesakes = mentioning.flatMap(objectsIn).filter((ref) => ref.name === name);
  return found.incidents.length > 0 ? found : { ...found, caveat: caveatWith(namesakes) };
}

function caveatWith(namesakes: Ref[]): string {
  const others = [...new Set(namesakes.map(describeRef))].slice(0, MOST_SUGGESTED);
  const hint = others.length > 0 ? ` Incidents do name ${others.join(", ")}.` : "";
  return `A running Retrace does not check that the kind or the object exists.${hint}`;
}

function culpritOf({ culprit }: Incident): Ref[] {
  return culprit ? [{ kind: culprit.type, namespace: culprit.namespace, name: culprit.name }] : [];
}

function objectsIn(incident: Incident): Ref[] {
  return [...incident.resources.flatMap((ref) => [ref, ref.owner ?? ref]), ...culpritOf(incident)];
}

function spellingsOf(ref: Ref): string[] {
  const kind = ref.kind?.toLowerCase() ?? "";
  return [kind, `${kind}s`, `${kind}es`, kind.replace(/y$/, "ies")];
}
