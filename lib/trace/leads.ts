/** Edges that no spec shows: those that an error tells of, and the one to the controller in charge. */
import { isSecret } from "@/lib/diagnosis/live/bounded-reader";
import { findControllerInCharge } from "@/lib/diagnosis/live/controller-in-charge";
import { findProvisioner } from "@/lib/diagnosis/silent/unprovisioned";
import { standInFor } from "@/lib/ecosystems/edges";
import { isCulpritOf } from "@/lib/incidents/concerns";
import { isBuiltInGroup } from "@/lib/kube/api-resources";
import { type Edge, edgeTo } from "@/lib/kube/edges/edge";
import { textAt } from "@/lib/kube/fields";
import { groupOf, refOf } from "@/lib/model/cluster";
import type { IncidentRecord } from "@/lib/model/incident";
import { type Ref, sameObject } from "@/lib/model/ref";
import { isRaisedAndOpen, isTriedByCommand, type Witnesses } from "./evidence";
import type { Graph, Vertex } from "./graph";

function edgesTo(relation: string, refs: Ref[]): Edge[] {
  return refs.flatMap(({ kind, ...ref }) => (kind ? edgeTo(relation, "prerequisite", { ...ref, kind }) : []));
}

/** Follows what the checks of an object's failure found it waiting for, such as the Service of a webhook that refuses it. */
export async function followFailure(
  graph: Graph,
  vertex: Vertex,
  record: IncidentRecord,
  witnesses: Witnesses,
): Promise<void> {
  // The first is what the error names, and the rest lie behind that.
  await graph.extend(vertex, edgesTo("waits for", record.diagnosis?.waitsFor.slice(0, 1) ?? []));
  const saysAbsent = record.cause === "dependency-missing" && (record.facts.variant ?? "absent") === "absent";
  const secret = vertex.links.find(({ to }) => isSecret(to.ref) && saysAbsent && isCulpritOf(record, to.ref));
  if (!secret) return;
  secret.edge = { ...secret.edge, bearing: "prerequisite" };
  secret.to.readiness = { state: "missing", summary: "was reported missing", since: record.firstSeen ?? undefined };
  const makers = witnesses.records
    .filter(
      (other) =>
        other.diagnosis?.provides.some((made) => sameObject(made, secret.to.ref)) &&
        isRaisedAndOpen(other, witnesses.now),
    )
    .flatMap(({ resources }) =>
      resources.map(({ ref }) => ref).filter(({ namespace }) => namespace === secret.to.ref.namespace),
    );
  await graph.extend(
    secret.to,
    edgesTo("is made by", makers).map((edge) => ({ ...edge, inferred: makers.length > 1 })),
  );
}

/** A controller that is idle leaves its objects as they are, whatever their status says that they wait for. */
export async function followController(graph: Graph, vertex: Vertex, witnesses: Witnesses): Promise<void> {
  const [{ object }, { reader, now }] = [vertex, witnesses];
  if (!object || isBuiltInGroup(groupOf(object.apiVersion)) || standInFor(vertex.ref)) return;
  if (isTriedByCommand(vertex.ref, witnesses)) return;
  const controller = await findControllerInCharge(reader, object, { now });
  if (!controller) return;
  const bearing = controller.idle ? "prerequisite" : "context";
  await graph.extend(vertex, [
    {
      relation: "is reconciled by",
      bearing,
      inferred: controller.basis === "inferred",
      to: refOf(controller.workload),
    },
  ]);
}

/** No field says which workload is a class's provisioner. It is looked for only once a claim is seen to wait for it. */
export async function followProvisioner(graph: Graph, claim: Vertex, { reader }: Witnesses): Promise<void> {
  const storageClass = claim.links.find(({ to }) => to.ref.kind === "StorageClass")?.to;
  const name = textAt(storageClass?.object, "provisioner");
  const workload = name && !claim.readiness.intended ? await findProvisioner(name, reader) : undefined;
  if (storageClass && workload)
    await graph.extend(storageClass, [
      { relation: "is provisioned by", bearing: "backend", inferred: true, to: refOf(workload) },
    ]);
}
