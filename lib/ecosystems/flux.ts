import { conditionOf } from "@/lib/kube/conditions";
import { type Edge, edgeTo, groupIn, installedEdges, memberEdge } from "@/lib/kube/edges/edge";
import { at, listAt, textAt } from "@/lib/kube/fields";
import { NAME, NAMESPACE } from "@/lib/kube/names";
import { groupOf, type KubeObject } from "@/lib/model/cluster";
import { qualifiedName, type Ref } from "@/lib/model/ref";
import { MINUTE, parseDuration } from "@/lib/model/time";
import {
  annotation,
  type Deletion,
  type Ecosystem,
  type Failing,
  keepsIf,
  type Links,
  type Manager,
  type Policy,
  type Retry,
  sample,
  spec,
} from "./ecosystem";

const REQUESTED_AT = annotation("reconcile.fluxcd.io/requestedAt");
const RESET_AT = annotation("reconcile.fluxcd.io/resetAt");
const SOURCES = "source.toolkit.fluxcd.io";
/** `namespace_name_group_kind`, where a colon in the name is written as two underscores. */
const INVENTORY_ID = /^([^_]*)_(.+)_([^_]*)_([^_]+)$/;
const SOURCE_UNBUILT = /source artifact not found, retrying/;

const isHelmRelease = ({ kind = "" }: { kind?: string }): boolean => /^helmreleases?$/i.test(kind);
const isKustomization = ({ kind = "" }: { kind?: string }): boolean => /^kustomizations?$/i.test(kind);
const isSuspended = (object: KubeObject | undefined): boolean => at(object, "spec.suspend") === true;

/** A Kustomization does not back off: it waits for the same interval each time, which its log gives too. */
function fixedInterval({ ref, object, error }: Failing): number | undefined {
  if (!isKustomization(ref)) return undefined;
  const interval = textAt(object, "spec.retryInterval") ?? textAt(object, "spec.interval");
  return parseDuration(interval ?? /next try in ([\dhms.]+[hms])/.exec(error)?.[1] ?? "");
}

function retry(failing: Failing): Retry {
  const { ref, object } = failing;
  if (isSuspended(object))
    return { gaveUp: true, nudge: [], explanation: "It is suspended, and Flux tries nothing until it is resumed." };
  const interval = fixedInterval(failing);
  const timing = {
    backoff: { first: interval ?? 750, longest: interval ?? 15 * MINUTE },
    gaveUp: listAt(object, "status.conditions").some(
      (condition) => textAt(condition, "type") === "Stalled" && textAt(condition, "status") === "True",
    ),
  };
  if (!isHelmRelease(ref))
    return { ...timing, nudge: [REQUESTED_AT], explanation: "Flux reconciles when requestedAt changes." };
  const explanation =
    "A HelmRelease that has used up its retries, of which it has none by default, is tried again only when resetAt and requestedAt get the same new value.";
  return { ...timing, nudge: [REQUESTED_AT, RESET_AT], explanation };
}

function policyOf(object: KubeObject): Policy {
  if (isSuspended(object)) return keepsIf(true, "it is suspended");
  if (isHelmRelease(object))
    return keepsIf(false, "Flux uninstalls the release of a HelmRelease that is not suspended");
  const policy = textAt(object, "spec.deletionPolicy") ?? "MirrorPrune";
  if (policy !== "MirrorPrune") return keepsIf(policy === "Orphan", `its deletionPolicy is ${policy}`);
  const prunes = at(object, "spec.prune") === true;
  return keepsIf(!prunes, `its spec.prune is ${prunes}`);
}

function deletion(ref: Ref): Deletion | undefined {
  if (!isHelmRelease(ref) && !isKustomization(ref)) return undefined;
  return { stake: "everything that it applied", read: policyOf, protection: [spec("suspend", true)] };
}

/** What its status says that it waits for, which its log does not name. */
function awaitedBy(object: KubeObject): Ref[] {
  const { reason, message = "" } = conditionOf(object, "Ready") ?? {};
  const source = SOURCE_UNBUILT.test(message.toLowerCase()) ? [at(object, "spec.sourceRef")] : [];
  return (reason === "DependencyNotReady" ? listAt(object, "spec.dependsOn") : source).flatMap((ref) => {
    const name = textAt(ref, "name");
    const namespace = textAt(ref, "namespace") ?? object.metadata.namespace;
    return name ? { kind: textAt(ref, "kind") ?? object.kind, namespace, name } : [];
  });
}

function links(object: KubeObject): Links {
  const waitsFor = awaitedBy(object);
  if (!isHelmRelease(object)) return { waitsFor };
  const { namespace, name } = object.metadata;
  const composed = [textAt(object, "spec.targetNamespace"), name].filter(Boolean).join("-");
  return {
    waitsFor,
    lock: {
      namespace: textAt(object, "spec.storageNamespace") ?? namespace,
      name: textAt(object, "spec.releaseName") ?? composed,
    },
  };
}

function needsOf(object: KubeObject): Edge[] {
  const named = (relation: string, reference: unknown, group: string, kind?: string): Edge[] =>
    edgeTo(relation, "prerequisite", {
      group: groupIn(reference) ?? group,
      kind: textAt(reference, "kind") ?? kind ?? object.kind,
      namespace: textAt(reference, "namespace") ?? object.metadata.namespace,
      name: textAt(reference, "name"),
    });
  // A HelmRelease makes a HelmChart from its template, and that names the source.
  const [namespace, name] = textAt(object, "status.helmChart")?.split("/") ?? [];
  const sources = ["sourceRef", "chartRef", ...(name ? [] : ["chart.spec.sourceRef"])];
  return [
    ...sources.flatMap((field) => named("is built from", at(object, `spec.${field}`), SOURCES)),
    ...named("is built from", { namespace, name }, SOURCES, "HelmChart"),
    ...listAt(object, "spec.dependsOn").flatMap((other) => named("depends on", other, groupOf(object.apiVersion))),
  ];
}

function membersOf(object: KubeObject): Edge[] {
  // With a kubeconfig of its own, it applies to another cluster.
  if (at(object, "spec.kubeConfig")) return [];
  // These may name what something else applies. `wait` checks the inventory in their place.
  const checks = at(object, "spec.wait") === true ? [] : listAt(object, "spec.healthChecks");
  return [...appliedBy(object), ...checks.flatMap(checkEdge)];
}

function checkEdge(check: unknown): Edge[] {
  const [kind, namespace, name] = ["kind", "namespace", "name"].map((field) => textAt(check, field));
  return kind ? edgeTo("checks", "prerequisite", { group: groupIn(check) ?? "apps", kind, namespace, name }) : [];
}

function appliedBy(object: KubeObject): Edge[] {
  const entries = listAt(object, "status.inventory.entries");
  if (entries.length === 0 && isHelmRelease(object)) {
    const { namespace = "", name } = object.metadata;
    const labels = { "helm.toolkit.fluxcd.io/name": name, "helm.toolkit.fluxcd.io/namespace": namespace };
    return installedEdges({ namespace: textAt(object, "spec.targetNamespace") ?? namespace, labels });
  }
  return entries.flatMap((entry) => {
    const [, namespace, name, group, kind] = INVENTORY_ID.exec(textAt(entry, "id") ?? "") ?? [];
    return memberEdge("applies", { group, kind, namespace: namespace || undefined, name: name?.replaceAll("__", ":") });
  });
}

function managerOf({ metadata: { labels = {} } }: KubeObject): Manager | undefined {
  for (const [domain, kind] of [
    ["helm.toolkit.fluxcd.io", "HelmRelease"],
    ["kustomize.toolkit.fluxcd.io", "Kustomization"],
  ]) {
    const name = labels[`${domain}/name`];
    if (!name) continue;
    const description = `the Flux ${kind} ${qualifiedName({ namespace: labels[`${domain}/namespace`], name })}`;
    return { description, fieldManager: "flux-client-side-apply" };
  }
  return undefined;
}

const kustomization = (spec: object): KubeObject => sample("kustomize.toolkit.fluxcd.io/v1", "Kustomization", { spec });

export const flux: Ecosystem = {
  id: "flux",
  groups: /(^|\.)fluxcd\.io$/,
  isStatic: (object) => object.kind === "HelmRepository" && textAt(object, "spec.type") === "oci",
  retry,
  deletion,
  pruning: { stop: [spec("prune", false)], exempt: annotation("kustomize.toolkit.fluxcd.io/prune", "disabled") },
  links,
  edges: (object) => ({ needs: needsOf(object), members: membersOf(object) }),
  managerOf,
  logs: {
    speaker: /fluxcd\.io|kustomiz/,
    routine: [{ wording: SOURCE_UNBUILT, is: "transient", example: "Source artifact not found, retrying in 30s" }],
    attempts: [
      {
        wording: /reconciliation finished in (?<took>[\d.hmsµn]+)(?:, next run in (?<wait>[\d.hms]+))?/,
        is: "succeeded",
        example: "Reconciliation finished in 81.2ms, next run in 10m0s",
      },
      {
        wording: /reconciliation failed after (?<took>[\d.hmsµn]+)(?:, next try in (?<wait>[\d.hms]+))?/,
        is: "failed",
        example: "Reconciliation failed after 1.5s, next try in 1m0s",
      },
      {
        wording: /no changes since last reconcil/,
        is: "succeeded",
        example: "no changes since last reconciliation: observed revision 'main'",
      },
    ],
    // Flux 1
    notations: [
      {
        hint: ":",
        pattern: new RegExp(
          String.raw`(?<![\w:.-])(?<namespace>${NAMESPACE}):(?<kind>helmrelease|deployment|statefulset|daemonset|cronjob)/(?<name>${NAME})`,
        ),
      },
    ],
  },
  remarks: {
    "gave-up":
      "For a HelmRelease, the condition Released has the error, and “flux reconcile helmrelease --reset” starts the retries afresh.",
    "allow-list":
      "With --no-cross-namespace-refs, Flux has no such list: the source must be in the object's own namespace.",
    repository: "Flux takes them from the Secret in the source's spec.secretRef, in the source's namespace.",
    "decryption-key":
      "A Kustomization names it in spec.decryption.secretRef, and the name of an age key in that Secret must end in .agekey.",
  },
  samples: [
    {
      about: "a Kustomization with a source, a dependency and an inventory",
      object: {
        ...kustomization({
          sourceRef: { kind: "GitRepository", name: "fleet", namespace: "ops" },
          dependsOn: [{ name: "base" }],
        }),
        status: {
          inventory: {
            entries: [{ id: "shop_db__Service" }, { id: "_shop__read_rbac.authorization.k8s.io_ClusterRole" }],
          },
        },
      },
      edges: [
        "is built from GitRepository ops/fleet",
        "depends on Kustomization shop/base",
        "applies Service shop/db",
        "applies ClusterRole shop:read",
      ],
    },
    {
      about: "a HelmRelease for another cluster",
      object: sample("helm.toolkit.fluxcd.io/v2", "HelmRelease", {
        spec: { kubeConfig: {} },
        status: { helmChart: "ops/shop-web" },
      }),
      edges: ["is built from HelmChart ops/shop-web"],
    },
    {
      about: "a Kustomization that prunes",
      object: kustomization({ prune: true, interval: "1h" }),
      effect: "destroys",
      retry: { backoff: { first: 3_600_000, longest: 3_600_000 } },
    },
    {
      about: "a policy that outranks prune",
      object: kustomization({ prune: false, deletionPolicy: "Delete", interval: "1h", retryInterval: "2m" }),
      effect: "destroys",
      retry: { backoff: { first: 120_000, longest: 120_000 } },
    },
    {
      about: "a Kustomization that waits for another",
      object: {
        ...kustomization({ dependsOn: [{ name: "base" }] }),
        status: { conditions: [{ type: "Ready", status: "False", reason: "DependencyNotReady" }] },
      },
      links: { waitsFor: [{ kind: "Kustomization", namespace: "shop", name: "base" }] },
    },
    {
      about: "a suspension",
      object: kustomization({ prune: true, suspend: true }),
      effect: "keeps",
      retry: { nudge: [] },
    },
    {
      about: "a HelmRelease that is out of retries",
      object: sample("helm.toolkit.fluxcd.io/v2", "HelmRelease", {
        spec: { targetNamespace: "prod" },
        status: { conditions: [{ type: "Stalled", status: "True", reason: "RetriesExceeded" }] },
      }),
      effect: "destroys",
      retry: { gaveUp: true, nudge: [REQUESTED_AT, RESET_AT] },
      links: { waitsFor: [], lock: { namespace: "shop", name: "prod-web" } },
    },
    {
      about: "a workload that it installed with Helm",
      object: sample("apps/v1", "Deployment", {
        metadata: {
          labels: { "helm.toolkit.fluxcd.io/name": "web", "helm.toolkit.fluxcd.io/namespace": "ops" },
          annotations: { "meta.helm.sh/release-name": "web" },
        },
      }),
      manager: "the Flux HelmRelease ops/web",
    },
  ],
};
