import { seenIn } from "@/lib/diagnosis/live/bounded-reader";
import { unique } from "@/lib/diagnosis/prose";
import { isBuiltInGroup } from "@/lib/kube/api-resources";
import { INSTALLED_KINDS } from "@/lib/kube/edges/edge";
import { type ClusterReader, type KindQuery, refOf } from "@/lib/model/cluster";
import { describeRef, type Ref } from "@/lib/model/ref";
import { MOST_LISTED } from "./loader";

const MOST_CUSTOM_KINDS = 30;
/** Far more than is shown, since a viewer may be allowed to see only a few of them. */
const MOST_FOUND = 1000;

async function usualKinds(reader: ClusterReader): Promise<KindQuery[]> {
  const custom = seenIn(await reader.resources()).filter(
    ({ group, subresources }) => !isBuiltInGroup(group) && subresources.includes("status"),
  );
  return [...INSTALLED_KINDS, ...custom.slice(0, MOST_CUSTOM_KINDS).map(({ group, kind }) => ({ group, kind }))];
}

/** A list past its bound may lack the very object that is named, so that one is asked for too. */
async function namesOf(
  reader: ClusterReader,
  kind: KindQuery,
  namespace: string | undefined,
  name: string,
): Promise<Ref[]> {
  const listed = seenIn(await reader.list(kind, { namespace, metadataOnly: true, limit: MOST_LISTED }));
  const isCut = listed.length >= MOST_LISTED && /^[\w.:-]+$/.test(name);
  const named = isCut
    ? seenIn(await reader.list(kind, { namespace, metadataOnly: true, fieldSelector: `metadata.name=${name}` }))
    : [];
  return [...named, ...listed].map(refOf);
}

/** The objects whose name contains `wanted.name`, the shortest names first. No `namespaces` means all of them. */
export async function findObjects(
  reader: ClusterReader,
  wanted: Partial<Ref> & Pick<Ref, "name">,
  namespaces: string[],
): Promise<Ref[]> {
  const kinds = wanted.kind ? [{ group: wanted.group, kind: wanted.kind }] : await usualKinds(reader);
  const followed = namespaces.length > 0 ? namespaces : [wanted.namespace];
  const places = followed.filter((namespace) => !wanted.namespace || namespace === wanted.namespace);
  const name = wanted.name.toLowerCase();
  const lists = await Promise.all(
    kinds.flatMap((kind) => places.map((namespace) => namesOf(reader, kind, namespace, name))),
  );
  const matching = lists.flat().filter((ref) => ref.name.toLowerCase().includes(name));
  return unique(matching, (ref) => `${ref.group} ${describeRef(ref)}`)
    .sort((a, b) => a.name.length - b.name.length)
    .slice(0, MOST_FOUND);
}
