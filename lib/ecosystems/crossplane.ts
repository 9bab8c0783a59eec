import { type Edge, groupIn, memberEdge } from "@/lib/kube/edges/edge";
import { at, listAt, textAt, textsAt } from "@/lib/kube/fields";
import { groupOf, type KubeObject } from "@/lib/model/cluster";
import type { Ref } from "@/lib/model/ref";
import { MINUTE, SECOND } from "@/lib/model/time";
import {
  type Advice,
  annotation,
  type Deletion,
  type Ecosystem,
  keepsIf,
  type Links,
  type Policy,
  type Situation,
  type Step,
  sample,
  spec,
} from "./ecosystem";

const PAUSED = "crossplane.io/paused";
const CREATE_PENDING = "crossplane.io/external-create-pending";
const ALL_BUT_DELETE = ["Observe", "Create", "Update", "LateInitialize"];
const ORPHAN = spec("deletionPolicy", "Orphan");
/** Crossplane's own machinery, which stands for nothing outside the cluster. */
const OWN_GROUPS = /^(pkg|apiextensions|protection|ops)\.crossplane\.io$/;

/** Namespaced resources, which came with version 2, have no `deletionPolicy`. */
function orphanIfClusterScoped({ group = "", namespace }: Omit<Ref, "name">): Step[] {
  return namespace || group.includes(".m.") ? [] : [ORPHAN];
}

function hasNoPolicies(object: KubeObject | undefined): boolean {
  const policies = at(object, "spec.managementPolicies");
  return Array.isArray(policies) && policies.length === 0;
}

function isPaused(object: KubeObject | undefined): boolean {
  return hasNoPolicies(object) || object?.metadata.annotations?.[PAUSED] === "true";
}

function policyOf(object: KubeObject): Policy {
  if (at(object, "spec.forProvider") === undefined) {
    const because = "it is no managed resource, and those that it composes have their own policies";
    return { effect: "unknown", because, protection: null };
  }
  const orphan = textAt(object, "spec.deletionPolicy") ? [ORPHAN] : orphanIfClusterScoped(object.metadata);
  if (hasNoPolicies(object)) {
    return {
      ...keepsIf(true, "its managementPolicies are empty, which pauses it"),
      protection: orphan,
      waits:
        "It is paused by its empty managementPolicies. With [Observe] the object goes and the resource stays; with Delete or * among them, the resource is destroyed.",
    };
  }
  const waits = isPaused(object) ? `It is paused by the annotation ${PAUSED}, until that is removed.` : undefined;
  const actions = textsAt(object, "spec.managementPolicies");
  // An explicit list outranks `deletionPolicy`. Providers can turn lists off, so that field is set too.
  if (actions.length > 0 && !actions.includes("*")) {
    const kept = actions.filter((action) => action !== "Delete");
    const protection = [spec("managementPolicies", kept.length > 0 ? kept : ["Observe"]), ...orphan];
    const because = `its managementPolicies are ${actions.join(", ")}`;
    return { ...keepsIf(kept.length === actions.length, because), protection, waits };
  }
  if (orphan.length === 0) return { ...keepsIf(false, "its managementPolicies allow every action"), waits };
  const policy = textAt(object, "spec.deletionPolicy") ?? "Delete";
  return { ...keepsIf(policy === "Orphan", `its deletionPolicy is ${policy}`), protection: orphan, waits };
}

function deletion(ref: Ref): Deletion | undefined {
  if (OWN_GROUPS.test(ref.group ?? "") || /ProviderConfig/i.test(ref.kind ?? "")) return undefined;
  return {
    stake: "the cloud resource and its data",
    read: policyOf,
    protection: [spec("managementPolicies", ALL_BUT_DELETE), ...orphanIfClusterScoped(ref)],
  };
}

function links(object: KubeObject): Links {
  const name = textAt(object, "spec.writeConnectionSecretToRef.name");
  const namespace = textAt(object, "spec.writeConnectionSecretToRef.namespace") ?? object.metadata.namespace;
  return { provides: name ? [{ kind: "Secret", namespace, name }] : [] };
}

/** A claim names its composite, and a composite what it composes. Packages and their revisions go by ownership. */
function edges(object: KubeObject): { members: Edge[] } | undefined {
  if (OWN_GROUPS.test(groupOf(object.apiVersion))) return undefined;
  const composed = [
    at(object, "spec.resourceRef"),
    ...listAt(object, "spec.resourceRefs"),
    ...listAt(object, "spec.crossplane.resourceRefs"),
  ];
  const members = composed.flatMap((reference) =>
    memberEdge("composes", {
      group: groupIn(reference),
      kind: textAt(reference, "kind"),
      namespace: textAt(reference, "namespace") ?? object.metadata.namespace,
      name: textAt(reference, "name"),
    }),
  );
  return { members };
}

function advise({ error, objects }: Situation): Advice[] | undefined {
  if (!error.includes(CREATE_PENDING)) return undefined;
  return [
    {
      title: "Find out whether the outside resource was created",
      detail:
        "The provider stopped between asking for the resource and recording its name, and does nothing more until someone has looked. If the resource exists, put its name in the annotation crossplane.io/external-name.",
      queries: objects.slice(0, 1).map((get) => ({ get })),
    },
    {
      title: `Then remove the annotation ${CREATE_PENDING}`,
      risk: "caution",
      detail:
        "If the resource exists and is not named first, the provider makes a second one, and nothing tracks the first.",
    },
  ];
}

const clusterScoped = (fields: object): KubeObject =>
  sample("s3.aws.upbound.io/v1beta1", "Bucket", {
    metadata: { namespace: undefined },
    spec: { forProvider: {}, ...fields },
  });
const namespaced = (fields: object): KubeObject =>
  sample("s3.aws.m.upbound.io/v1beta1", "Bucket", { spec: { forProvider: {}, ...fields } });

export const crossplane: Ecosystem = {
  id: "crossplane",
  groups: /(^|\.)(crossplane|upbound)\.io$/,
  finalizers: /\.crossplane\.io$/,
  fieldManagers: /^(crossplane|provider)(-|$)|^managed\.crossplane\.io\//,
  waitingFinalizers: {
    "in-use.crossplane.io": "Managed resources still use this ProviderConfig; the deletion ends when they are gone.",
  },
  retry: ({ object }) =>
    isPaused(object)
      ? { gaveUp: true, nudge: [], explanation: "It is paused, and Crossplane tries nothing until it is resumed." }
      : {
          backoff: { first: SECOND, longest: MINUTE },
          nudge: [annotation("crossplane.io/reconcile-requested-at")],
          explanation: "Crossplane reconciles when the annotation changes.",
        },
  deletion,
  links,
  edges,
  advise,
  logs: {
    speaker: /^managed\//,
    // With --debug. An attempt opens with "Reconciling".
    attempts: [
      {
        hint: "xternal resource",
        wording: /external resource is up to date/,
        is: "succeeded",
        example: "External resource is up to date",
      },
      {
        hint: "Successfully ",
        wording: /successfully (?:requested (?:creation|update|deletion) of external|deleted managed) resource/,
        is: "succeeded",
        example: "Successfully requested update of external resource",
      },
      {
        hint: "Cannot ",
        wording:
          /cannot (?:(?:observe|create|update|delete) external resource|connect to provider|(?:initialize|resolve) managed resource)/,
        is: "failed",
        example: "Cannot observe external resource",
      },
    ],
  },
  samples: [
    {
      about: "a namespaced composite",
      object: sample("platform.example.com/v1", "Database", {
        metadata: { finalizers: ["composite.apiextensions.crossplane.io"] },
        spec: {
          crossplane: {
            resourceRefs: [{ apiVersion: "rds.aws.m.upbound.io/v1beta1", kind: "Instance", name: "web-1" }],
          },
        },
      }),
      edges: ["composes Instance shop/web-1"],
    },
    { about: "the defaults", object: clusterScoped({ managementPolicies: ["*"] }), effect: "destroys" },
    { about: "an orphan", object: clusterScoped({ deletionPolicy: "Orphan" }), effect: "keeps" },
    {
      about: "a list that outranks Orphan",
      object: clusterScoped({ deletionPolicy: "Orphan", managementPolicies: ["Observe", "Delete"] }),
      effect: "destroys",
    },
    { about: "a namespaced resource", object: namespaced({ managementPolicies: ["*"] }), effect: "destroys" },
    { about: "an empty list", object: namespaced({ managementPolicies: [] }), effect: "keeps", retry: { nudge: [] } },
    {
      about: "a composite in a group of its own",
      object: sample("platform.example.com/v1", "Database", {
        metadata: { finalizers: ["composite.apiextensions.crossplane.io"] },
        spec: { writeConnectionSecretToRef: { namespace: "vault", name: "login" } },
      }),
      effect: "unknown",
      links: { provides: [{ kind: "Secret", namespace: "vault", name: "login" }] },
    },
  ],
};
