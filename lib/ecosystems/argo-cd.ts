import { type Edge, type KindRef, memberEdge } from "@/lib/kube/edges/edge";
import { at, listAt, textAt, textsAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/model/cluster";
import type { Ref } from "@/lib/model/ref";
import {
  annotation,
  type Deletion,
  type Ecosystem,
  type Failing,
  keepsIf,
  type Manager,
  type Retry,
  type Step,
  sample,
} from "./ecosystem";

const CASCADE = "resources-finalizer.argocd.argoproj.io";
const REFRESH = annotation("argocd.argoproj.io/refresh", "normal");
const FAILED_SYNC = /Failed (last )?sync attempt|failed to apply|Sync operation .*failed/;
const THIS_CLUSTER = /^(?:https:\/\/kubernetes\.default\.svc\/?|in-cluster)$/;
const NOT_RETRIED = "Argo CD does not try a failed sync of a revision again, and a refresh starts none.";

const isApplication = ({ kind = "" }: Ref): boolean => /^applications?$/i.test(kind);

/** A sync that is asked for gets only the options that it names. */
function syncOf(object: KubeObject | undefined): Step {
  const syncOptions = textsAt(object, "spec.syncPolicy.syncOptions");
  return { path: ["operation"], value: { initiatedBy: { username: "kubectl" }, sync: { syncOptions } } };
}

function retry({ ref, object, error }: Failing): Retry | undefined {
  if (!isApplication(ref)) return undefined;
  const conditions = listAt(object, "status.conditions").map((condition) => textAt(condition, "type"));
  // Only an automated sync sets this, so the user has already asked for the latest revision.
  if (conditions.includes("SyncError"))
    return { gaveUp: true, nudge: [syncOf(object)], explanation: `${NOT_RETRIED} This starts one, without pruning.` };
  const syncFailed = object
    ? /^(Failed|Error)$/.test(textAt(object, "status.operationState.phase") ?? "")
    : FAILED_SYNC.test(error);
  if (syncFailed && !conditions.includes("ComparisonError"))
    return { gaveUp: true, nudge: [], explanation: `${NOT_RETRIED} Sync it again, as with “argocd app sync”.` };
  return { nudge: [REFRESH], explanation: "Argo CD compares the Application again when asked to refresh." };
}

/** The finalizer is the cascade, so removing it is what keeps the resources. */
const deletion: Deletion = {
  stake: "everything that it deployed",
  read({ metadata: { finalizers = [] } }) {
    const others = finalizers.filter((finalizer) => !finalizer.startsWith(CASCADE));
    const cascades = others.length < finalizers.length;
    return {
      ...keepsIf(!cascades, `it ${cascades ? "has" : "lacks"} the finalizer ${CASCADE}`),
      protection: [{ path: ["metadata", "finalizers"], value: others.length > 0 ? others : null }],
    };
  },
  protection: [{ path: ["metadata", "finalizers"], value: null }],
};

function refIn(resource: unknown): Partial<KindRef> {
  const [group = "", kind, namespace, name] = ["group", "kind", "namespace", "name"].map((field) =>
    textAt(resource, field),
  );
  return { group, kind, namespace, name };
}

/** A hook counts only while its sync waits for it or has failed on it, and what is to be pruned is no longer wanted. */
function membersOf(object: KubeObject): Edge[] {
  const isHere = [textAt(object, "spec.destination.server"), textAt(object, "spec.destination.name")].some(
    (place) => place && THIS_CLUSTER.test(place),
  );
  if (!isHere) return [];
  const hooks = listAt(object, "status.operationState.syncResult.resources").filter(
    (result) => textAt(result, "hookType") && /^(?:Running|Failed|Error)$/.test(textAt(result, "hookPhase") ?? ""),
  );
  const deployed = listAt(object, "status.resources").filter(
    (resource) => at(resource, "hook") !== true && at(resource, "requiresPruning") !== true,
  );
  return [
    ...hooks.flatMap((hook) => memberEdge("runs the hook", refIn(hook))),
    ...deployed.flatMap((resource) => memberEdge("deploys", refIn(resource))),
  ];
}

/** Health is that of what runs, however far that is from the source. */
function unapplied(object: KubeObject): ReturnType<NonNullable<Ecosystem["unapplied"]>> {
  const isAtRest =
    /^(?:Healthy|Missing)$/.test(textAt(object, "status.health.status") ?? "") &&
    (textAt(object, "status.operationState.phase") ?? "Succeeded") === "Succeeded";
  if (!isAtRest || textAt(object, "status.sync.status") !== "OutOfSync") return undefined;
  return {
    summary: "is out of sync with its source",
    fix: {
      title: "See what differs, and then sync it",
      detail:
        "“argocd app diff” shows what a sync would change or prune. An automated policy syncs a revision once: it prunes only with prune, and undoes changes by hand only with selfHeal.",
    },
  };
}

function managerOf({
  metadata: { labels = {}, annotations = {}, managedFields = [] },
}: KubeObject): Manager | undefined {
  // Helm charts set the instance label too, so it counts only on what Argo CD has written.
  const applied = managedFields.some(({ manager }) => manager?.startsWith("argocd-"));
  const application =
    annotations["argocd.argoproj.io/tracking-id"]?.split(":")[0] ??
    labels["argocd.argoproj.io/instance"] ??
    (applied ? labels["app.kubernetes.io/instance"] : undefined);
  return application ? { description: `the Argo CD Application ${application}` } : undefined;
}

const application = (rest: Parameters<typeof sample>[2]): KubeObject =>
  sample("argoproj.io/v1alpha1", "Application", rest);

export const argoCd: Ecosystem = {
  id: "argo-cd",
  groups: /^argoproj\.io$/,
  finalizers: /\.argocd\.argoproj\.io(\/|$)/,
  retry,
  deletion: (ref) => (isApplication(ref) ? deletion : undefined),
  pruning: { stop: [], exempt: annotation("argocd.argoproj.io/sync-options", "Prune=false,Delete=false") },
  managerOf,
  unapplied,
  edges: (object) => (object.kind === "Application" ? { members: membersOf(object) } : undefined),
  hints: {
    serverSideApply: "# Argo CD, in the Application:\nspec:\n  syncPolicy:\n    syncOptions: [ServerSideApply=true]",
  },
  logs: {
    ownerKeys: [
      ["applicationset", "ApplicationSet"],
      ["application", "Application"],
    ],
  },
  remarks: {
    repository:
      "Argo CD takes them from a Secret in its own namespace, labelled argocd.argoproj.io/secret-type: repository, whose url is the Application's repoURL.",
    "allow-list": "An AppProject has sourceRepos, destinations, sourceNamespaces and clusterResourceWhitelist.",
  },
  samples: [
    {
      about: "what it deploys here",
      object: application({
        spec: { destination: { server: "https://kubernetes.default.svc" } },
        status: {
          resources: [
            { group: "apps", kind: "Deployment", namespace: "prod", name: "web" },
            { group: "batch", kind: "Job", namespace: "prod", name: "migrate", hook: true },
          ],
        },
      }),
      edges: ["deploys Deployment prod/web"],
    },
    {
      about: "what it deploys to another cluster",
      object: application({
        spec: { destination: { name: "edge" } },
        status: { resources: [{ kind: "Namespace", name: "prod" }] },
      }),
      edges: [],
    },
    {
      about: "a cascading delete",
      object: application({ metadata: { finalizers: [`${CASCADE}/background`, "example.com/audit"] } }),
      effect: "destroys",
    },
    {
      about: "a failed comparison",
      object: application({ status: { conditions: [{ type: "ComparisonError" }] } }),
      effect: "keeps",
      retry: { nudge: [REFRESH] },
    },
    {
      about: "a failed automated sync",
      object: application({ status: { conditions: [{ type: "SyncError" }] } }),
      retry: { gaveUp: true, nudge: [syncOf(undefined)] },
    },
    {
      about: "a failed manual sync",
      object: application({ status: { operationState: { phase: "Failed" } } }),
      retry: { gaveUp: true, nudge: [] },
    },
    {
      about: "a workload that it tracks",
      object: sample("apps/v1", "Deployment", {
        metadata: { annotations: { "argocd.argoproj.io/tracking-id": "shop:apps/Deployment:shop/web" } },
      }),
      manager: "the Argo CD Application shop",
    },
  ],
};
