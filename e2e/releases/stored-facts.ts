import type { Retrace } from "../support/retrace";

/** The stores are older than any default retention. */
export const KEEP_EVERYTHING = ["--retention", "36500d"];

const pick = (record, keys: string) => Object.fromEntries(keys.split(" ").map((key) => [key, record[key] ?? null]));

/** What the API says that comes from the store, and not from the clock or from a release's wording of advice. */
export async function storedFacts({ get, incidents }: Retrace) {
  const facts = {};
  for (const incident of await incidents()) {
    const path = `/api/v1/incidents/${incident.id}`;
    const { failures } = await get(`${path}/failures?limit=1000`);
    const { snapshots } = await get(`${path}/snapshots`);
    const frozen = await Promise.all(snapshots.map(({ id }) => get(`/api/v1/snapshots/${id}`)));
    facts[incident.id] = {
      ...pick(incident, "cluster cause culprit count firstSeen lastSeen controllers resources permissions mute"),
      failures: failures.map((failure) => pick(failure, "time witness repeats raw resource surroundings")),
      marks: (await get(`${path}/timeline`)).marks.map((mark) => pick(mark, "id type time")),
      snapshots: frozen.map(({ incident }) => pick(incident, "title count checks fixes")),
    };
  }
  return facts;
}
