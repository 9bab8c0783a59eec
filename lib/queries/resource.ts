import { RequestError } from "@/lib/model/errors";
import type { ObjectInfo } from "@/lib/model/inventory";
import { describeRef, type Ref, refKey, sameObject } from "@/lib/model/ref";
import { toRfc3339 } from "@/lib/model/time";
import type { ResourceHistory } from "@/lib/model/views";
import { readObject } from "@/lib/storage/inventory";
import { clusterKeys, matchesOf } from "./filter";
import { labelOf, markView } from "./incident-view";
import { panelOf } from "./lists";
import { readLivingChildren, readOwnMarks } from "./object-history";
import { filterAsync, type ViewerStore, visibleIncidents } from "./viewer-store";

const LONGEST_OWNER_CHAIN = 8;

/** With no cluster given, the first one that knows the object. */
export async function readResourceHistory(
  viewerStore: ViewerStore,
  cluster: string | undefined,
  ref: Ref,
): Promise<ResourceHistory> {
  const { sql, index, access } = viewerStore;
  const ratedIncidents = await visibleIncidents(viewerStore);

  for (const scope of cluster ? clusterKeys([cluster], index.scopes.values()) : index.scopes.keys()) {
    const matches = matchesOf(ratedIncidents, { cluster: [scope], resource: ref }, []);
    const stored = await readObject(sql, scope, ref);
    const object = stored && (await access.canRead(scope, stored.ref)) ? stored : undefined;
    if (!object && matches.length === 0) continue;

    const records = matches.map(({ rated }) => rated.record);
    const resources = records.flatMap((record) => record.resources);
    const own = resources.find((resource) => sameObject(resource.ref, ref));
    const owned = resources.filter(({ owner }) => owner && sameObject(owner, ref));
    const owners = await ownersOf(viewerStore, scope, object);
    const subject = { scope, ref, object, records };
    const readable = (refs: Ref[]): Promise<Ref[]> =>
      filterAsync(distinct(refs), (other) => access.canRead(scope, other));
    return {
      cluster: labelOf(index.scopes.get(scope)),
      ref: object?.ref ?? own?.ref ?? owned[0]?.owner ?? ref,
      conditions: object?.conditions ?? [],
      deletedAt: toRfc3339(object?.deletedAt),
      owners: await readable(own?.owner ? [...owners, own.owner] : owners),
      children: await readable(await readLivingChildren(viewerStore, subject)),
      ...panelOf(viewerStore, matches),
      marks: (await readOwnMarks(viewerStore, subject)).map(markView),
    };
  }
  throw new RequestError(
    "not-found",
    `Nothing is known of ${describeRef(ref)} here${access.viewer ? " that you may see" : ""}.`,
  );
}

async function ownersOf({ sql }: ViewerStore, scope: string, object: ObjectInfo | undefined): Promise<Ref[]> {
  const owners: Ref[] = [];
  for (let owner = object?.owner; owner && owners.length < LONGEST_OWNER_CHAIN; ) {
    owners.push(owner);
    owner = (await readObject(sql, scope, owner))?.owner;
  }
  return owners;
}

function distinct(refs: Ref[]): Ref[] {
  return [...new Map(refs.map((ref) => [refKey(ref), ref])).values()];
}
