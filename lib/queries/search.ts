import { CATALOGUE } from "@/lib/causes/catalogue";
import type { Scope } from "@/lib/model/incident";
import { describeRef, type Ref } from "@/lib/model/ref";
import { createSearch, type Searchable } from "@/lib/model/search";
import { perRecord, type RatedIncident } from "./rated-incident";

const searchableOf = perRecord((record): Searchable => {
  const { culprit, resources, origins } = record;
  const objects: Ref[] = [
    ...(culprit ? [{ kind: culprit.type, namespace: culprit.namespace, name: culprit.name }] : []),
    ...resources.flatMap(({ ref, owner }) => (owner ? [ref, owner] : [ref])),
    // A workload's kind is not recorded with its lines.
    ...origins.flatMap(({ namespace, workload: name }) => (name ? [{ namespace, name }] : [])),
    ...origins.flatMap(({ namespace, pod: name }) => (name ? [{ kind: "Pod", namespace, name }] : [])),
  ];
  const text = [
    record.id,
    record.title,
    record.cause,
    record.summary,
    ...record.chain,
    ...record.controllers,
    ...record.permissions.map(({ verb, resource }) => `${verb} ${resource}`),
    ...objects.map(describeRef),
  ];
  return { text: text.join("\n").toLowerCase(), objects };
});

/** Finds an incident by anything that its row or its group shows. A root is found wherever its symptoms would be. */
export function searchIncidents(query: string, scopes: Scope[]): (rated: RatedIncident) => boolean {
  const matches = createSearch(query);
  const clusterNames = new Map(scopes.map(({ key, name }) => [key, name.toLowerCase()]));
  const sentence = query.trim().toLowerCase();
  return ({ record, symptoms, status, severity, setAside }) => {
    const labels = [status, severity, clusterNames.get(record.scope) ?? ""];
    // These sentences are in common words, so only their beginning is taken to mean them.
    const stock = sentence.includes(" ")
      ? [(record.teamAdvice ?? CATALOGUE.find(({ id }) => id === record.cause))?.title, setAside]
      : [];
    return (
      stock.some((text) => text?.toLowerCase().startsWith(sentence)) ||
      [record, ...symptoms].some((one) => matches({ ...searchableOf(one), labels }))
    );
  };
}
