import type { Edge } from "@/lib/kube/edges/edge";
import type { Assessment, HealthHints } from "@/lib/kube/health/assessment";
import type { ClusterReader, KubeObject } from "@/lib/model/cluster";
import type { Json } from "@/lib/model/json";
import type { ObjectClass, Ref } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";

/** What one product does that Kubernetes' conventions cannot tell. Most operators have no entry, and need none. */
export interface Ecosystem {
  /** Stored with incidents, so it never changes. */
  id: string;
  /** The API groups of its kinds. */
  groups?: RegExp;
  /** Its finalizers, which tell its custom resources apart in groups that have other names. */
  finalizers?: RegExp;
  /** Its wrappers around an outside API's errors, for logs that give no group and name the controller after the kind. */
  wording?: RegExp;
  /** The field managers that its controllers write as. */
  fieldManagers?: RegExp;
  /** Finalizers that stay on purpose while its controller runs, and what each waits for. */
  waitingFinalizers?: Record<string, string>;
  /** Its kinds whose Secrets may be read from another namespace than their own. */
  readsSecretsElsewhere?: RegExp;
  /** A ConfigMap from each namespace to the id that it takes leases under. */
  leaseHolders?: Ref & { kind: string };

  logs?: LogHabits;
  health?: HealthHints;
  /** No controller reports on this object, though one does on others of its kind. */
  isStatic?(object: KubeObject): boolean;
  retry?(failing: Failing): Retry | undefined;
  deletion?(ref: Ref): Deletion | undefined;
  /** For a deploy tool: how to keep the objects that it is about to prune. */
  pruning?: { stop: Step[]; exempt: Step };
  links?(object: KubeObject): Links;
  /** What a trace follows besides the conventions. `members` replaces the search for what the object owns. */
  edges?(object: KubeObject): { needs?: Edge[]; members?: Edge[] } | undefined;
  /** What its annotations make an object of any other kind wait for. */
  edgesByAnnotation?(object: KubeObject): Edge[];
  /** For a deploy tool: it has no error and is at rest, but what it should apply is not what runs. */
  unapplied?(object: KubeObject): { summary: string; fix: Pick<Advice, "title" | "detail"> } | undefined;
  /** Its objects are as ready as what they need. */
  writesNoStatus?: boolean;
  /** Something that people trace and that no API serves, with the words for it. It gets `edges` like any object. */
  standIn?: { group: string; kind: string; names: string[] };
  /** For a deploy tool: whether it applied this object, which may be of any kind. */
  managerOf?(object: KubeObject): Manager | undefined;
  /** For a deploy tool: the release that this object is part of. */
  releaseOf?(object: KubeObject): Release | undefined;
  /** Replaces the general advice, where the product knows better. */
  advise?(situation: Situation): Advice[] | undefined;
  /** Sentences that it adds to the advice for a variant of a cause, by the variant's name. */
  remarks?: Record<string, string>;
  /** What it adds to general advice, where a failure does not say which deploy tool is at work. */
  hints?: { serverSideApply?: string; largeObject?: string };

  samples: Sample[];
}

export interface Release {
  /** It starts a sentence. */
  description: string;
  /** The object's labels that tell one revision from another. */
  versions: Record<string, string>;
}

/** How a product or a framework logs, where that differs from the conventions. */
export interface LogHabits {
  /** Matches its controller, workload, container, API group or source file. A library, which any program may use, has none. */
  speaker?: RegExp;
  /** What it says when all is well, in lower case. A notice is no failure at all. */
  routine?: { wording: RegExp; is: "notice" | "harmless" | "transient"; example: string }[];
  /** The reconciled object, from keys of its own. `text` gives the first of some keys that has a value. */
  objectFrom?(text: (...keys: string[]) => string | undefined): Ref | undefined;
  /** The same, where its keys leave room for doubt. */
  guessFrom?: LogHabits["objectFrom"];
  /** The object that an error says is absent, where it is written under a name of the product's own. */
  absentFrom?(error: string, reconciled: Ref): (Ref & { kind: string }) | undefined;
  /** Keys that name the reconciled object even beside a `name`, which is then one of its parts. */
  ownerKeys?: [key: string, kind?: string][];
  /** Its own unmistakable ways to write an object into a message. */
  notations?: Notation[];
  /** The messages with which it opens and closes an attempt. */
  attempts?: AttemptLine[];
  /** The key that has the id of one attempt, and the one that has the reconciled kind. */
  keys?: { attempt?: string; kind?: string };
  /** What the names of its loggers start with, before the controller's. */
  loggerRoot?: string;
  /** The kind that one of its controllers reconciles, where the name does not show it. */
  kindOf?(controller: string): { kind: string; group?: string } | undefined;
}

export interface AttemptLine {
  /** How the message begins, in any case. The groups `took` and `wait` are Go durations, or seconds. */
  wording: RegExp;
  /** `ended` says nothing of the outcome. */
  is: "start" | "succeeded" | "requeued" | "failed" | "ended";
  /** In every match and far cheaper to look for. A wording that speaks of reconciling or syncing needs none. */
  hint?: string;
  example: string;
}

export interface Notation {
  /** In every match, and far cheaper to look for. */
  hint: string;
  /** With the groups `name` or `dotted` (`name.namespace`), and perhaps `namespace`, `kind`, and `group` or `apiVersion`. */
  pattern: RegExp;
  kind?: string;
}

/** One field to write. The diagnosis turns it into a command, with its read-back where it protects something. */
export type Step = {
  path: string[];
  /** Without one, the field gets a value that it has not had before. Null removes it. */
  value?: Json;
  /** The field is on the cluster-scoped object whose name is at this dotted path, as a claim names its volume. */
  on?: { group?: string; kind: string; nameAt: string };
};

export function annotation(key: string, value?: string): Step {
  return { path: ["metadata", "annotations", key], value };
}

export function label(key: string): Step {
  return { path: ["metadata", "labels", key] };
}

export function spec(field: string, value: Json): Step {
  return { path: ["spec", field], value };
}

/** Retrace's own key, for controllers that wake on any change. */
export const RETRY_KEY = "kube-retrace/retry";

export interface Failing {
  ref: Ref;
  /** Absent where only a log or an event tells of it. */
  object?: KubeObject;
  error: string;
}

/** The gap after the first failure, which doubles with each further one up to `longest`. */
export type Backoff = { first: Millis; longest: Millis };

export type Retry = {
  /** client-go's default where absent. */
  backoff?: Backoff;
  /** The time of the next attempt, where the status gives it. */
  dueAt?: Millis;
  /** The controller will not try again by itself. */
  gaveUp?: boolean;
  /** Empty where nothing that Retrace can print makes it try now. */
  nudge: Step[];
  explanation: string;
};

export interface Deletion {
  /** What goes with the object. It follows "destroys" in a sentence. */
  stake: string;
  read(object: KubeObject, cluster: ClusterReader): Policy | Promise<Policy>;
  /** What keeps the stake, for an object that was not read. Absent where nothing does. */
  protection?: Step[];
  /** What a pending delete comes to once it is protected, if not that the object goes and its stake stays. */
  afterwards?: string;
  /** For a product whose failing objects people delete in order to start afresh. */
  warning?: { title: string; detail: string };
}

export type Policy = {
  effect: "destroys" | "keeps" | "unknown";
  /** It follows "because" in a sentence. */
  because: string;
  /** In place of the kind's own. Null where none fits this object. */
  protection?: Step[] | null;
  /** What pauses its deletion, and what follows when that ends, as whole sentences. */
  waits?: string;
};

export function keepsIf(keeps: boolean, because: string): Policy {
  return { effect: keeps ? "keeps" : "destroys", because };
}

export interface Links {
  /** The object that it was made for, where that is not its owner. */
  madeFor?: Ref & { kind: string };
  /** What the object should make, and others may be waiting for. */
  provides?: Ref[];
  /** What it needs, where its error does not say. */
  waitsFor?: Ref[];
  /** The name and place of the lock on its work, such as the record of a release. */
  lock?: Ref;
}

/** The links of an object that makes a Secret beside itself. */
export function makesSecret({ metadata: { namespace } }: KubeObject, name: string | undefined): Links {
  return { provides: name ? [{ kind: "Secret", namespace, name }] : [] };
}

export interface Manager {
  /** A phrase, such as "the Helm release shop/web". */
  description: string;
  /** Fields that are written under this name survive its next sync. */
  fieldManager?: string;
}

export interface Situation {
  cause: string;
  error: string;
  /** The failing objects of this product, at most a few. */
  objects: Ref[];
  kind: string;
  /** How many objects fail in this way. */
  count: number;
  lock?: { holder: string; holderNamespace?: string; until?: string; ref?: Ref };
}

/** A command that only reads. */
export type Query =
  { get: Ref } | { list: ObjectClass; columns?: string } | { program: string; contextFlag: string; args: string[] };

export interface Advice {
  title: string;
  detail: string;
  risk?: "caution";
  queries?: Query[];
  snippet?: string;
  /** Done to each failing object behind its protection, which makes the fix destructive. */
  destroys?: { by: Step | "delete"; loses: string };
}

/** An object, and what its ecosystem must make of it. The registry's test runs every one. */
export interface Sample {
  about: string;
  object: KubeObject;
  /** Other objects in the cluster. */
  beside?: KubeObject[];
  health?: Assessment["state"];
  effect?: Policy["effect"];
  retry?: Partial<Retry>;
  links?: Links;
  /** Each as "relation Kind namespace/name", or with the kind alone for a selection. */
  edges?: string[];
  manager?: string;
}

/** An object called shop/web. */
export function sample(
  apiVersion: string,
  kind: string,
  { metadata, ...rest }: { metadata?: Partial<KubeObject["metadata"]>; [field: string]: unknown } = {},
): KubeObject {
  return { apiVersion, kind, metadata: { namespace: "shop", name: "web", ...metadata }, ...rest };
}

/** The namespace that samples are in. */
export function sampleNamespace(annotations: Record<string, string>): KubeObject {
  return { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop", annotations } };
}
