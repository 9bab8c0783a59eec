import { isSecret } from "@/lib/diagnosis/live/bounded-reader";
import { standInKind } from "@/lib/ecosystems/edges";
import type { KindRef } from "@/lib/kube/edges/edge";
import type { ClusterReader } from "@/lib/model/cluster";
import { RequestError } from "@/lib/model/errors";
import { describeRef } from "@/lib/model/ref";

/** Spells a kind as the cluster does, from any of kubectl's words for it. `namespace` is for a kind that needs one. */
export async function locate(reader: ClusterReader, asked: KindRef, namespace: string = "default"): Promise<KindRef> {
  const { group, kind, name } = asked;
  const place = { namespace: asked.namespace ?? namespace, name };
  if (isSecret(asked)) return { kind: "Secret", ...place };
  const resource = await reader.resolve({ group, kind });
  if (resource.state === "found") {
    const { group, kind, namespaced } = resource.value;
    return { ...(group && { group }), kind, ...(namespaced ? place : { name }) };
  }
  const standIn = standInKind(kind);
  if (standIn) return { ...standIn, ...place };
  if (resource.state === "unreadable")
    throw new RequestError("unavailable", `${describeRef({ kind, name })} cannot be looked up: ${resource.reason}`);
  throw new RequestError(
    "not-found",
    `The cluster serves no kind "${kind}"; \`kubectl api-resources\` lists those that it does.`,
  );
}
