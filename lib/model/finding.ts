import type { Ref } from "./ref";
import type { Millis } from "./time";

/**
 * The one thing to fix. `type` is a Kubernetes kind where the culprit is an object (`ServiceAccount`, `ResourceQuota`,
 * `Lease`, `Secret`, `Namespace`, `ValidatingAdmissionPolicy`), and otherwise one of `User`, `Webhook`, `PodSecurity`,
 * `APIGroup`, `Endpoint`, `Finalizer`, `FieldManager`, `Lock`, `CloudLease`, `CloudIdentity`, `Image`, `Provisioner` or
 * `Workload`.
 */
export interface Culprit {
  type: string;
  namespace?: string;
  name: string;
}

export interface Permission {
  subject: string;
  verb: string;
  /** Empty for the core group; absent where the old wording does not say. */
  group?: string;
  /** With its subresource, as in `pods/status`. */
  resource: string;
  namespace?: string;
}

/** What a failure's own text says. All values are text from a log: quote them wherever they go. */
export interface Facts {
  /** Which form of the cause this is: one of `Variants`, or the name of a variant in the cause's folder. */
  variant?: string;
  /** The object that the failing call was about, which is often a child of the reconciled one. */
  targetKind?: string;
  /** The plural, as in `deployments`, where the text gives that instead of a kind. */
  targetResource?: string;
  targetGroup?: string;
  targetNamespace?: string;
  targetName?: string;
  verb?: string;
  holder?: string;
  /** A Go duration. */
  timeLeft?: string;
  webhook?: string;
  policy?: string;
  binding?: string;
  quota?: string;
  requested?: string;
  used?: string;
  limit?: string;
  /** A field path, or several joined by commas. */
  field?: string;
  /** A key that a Secret or ConfigMap lacks. */
  key?: string;
  manager?: string;
  /** The time between two turns of a fight, as a Go duration. */
  period?: string;
  finalizer?: string;
  /** `group/version`, or `v1`. */
  apiVersion?: string;
  /** `host:port`. */
  endpoint?: string;
  url?: string;
  /** The content type that a patch was sent with. */
  contentType?: string;
  /** The outside service: `aws`, `google`, `azure`, `vault`, `git`, `registry`, `helm`, `terraform`. */
  provider?: string;
  /** One API of a cloud, and the project or subscription that it is switched off in. */
  service?: string;
  account?: string;
  /** An outside API's action and caller, as in `s3:GetObject` and a role's ARN. */
  action?: string;
  principal?: string;
  /** An HTTP status or an SDK's error code. */
  code?: string;
  /** The container that crashes. */
  container?: string;
  /** The image that could not be pulled. */
  image?: string;
  /** Where a panic happened, as `file:line`. */
  location?: string;
  /** The other side's own words: a webhook's refusal, a transport error, the violated Pod Security rules. */
  reason?: string;
}

/** The values of `Facts.variant` that advice depends on. A cause may set none. */
export interface Variants {
  "lease-held": "leader-election" | "abandoned" | "config-connector" | "helm" | "terraform" | "other";
  "not-found-on-update": "deleted" | "recreated" | "wrapped-500" | "outside";
  forbidden: "rbac" | "node" | "escalation" | "owner-reference" | "unspecified";
  conflict: "stale" | "missing-version" | "outside";
  "bad-patch": "array-as-merge" | "object-as-json-patch" | "media-type" | "path" | "schema" | "malformed";
  "ownership-conflict": "field-manager" | "owner-reference" | "helm" | "selector";
  "dependency-missing": "absent" | "not-ready" | "key" | "image" | "outside";
  "api-missing": "kind" | "aggregated";
  "too-large": "annotations" | "request" | "message";
  "admission-denied": "webhook" | "policy" | "pod-security" | "scc" | "limit-range";
  "webhook-unreachable": "connection" | "no-endpoints" | "no-service" | "tls" | "timeout";
  "quota-exceeded": "resource-quota" | "nodes" | "outside";
  "deletion-blocked": "finalizer" | "dependents" | "protection";
  panic: "panic" | "crash-loop";
  "probe-failed": "readiness" | "liveness" | "startup";
  "job-failed": "attempts" | "deadline";
  "not-reconciled": "behind" | "no-status" | "provisioner";
}

/**
 * `harmless` is what healthy clusters print. `transient` heals by itself, and is noise until it persists for one
 * object. `failure` needs someone.
 */
export type Disposition = "harmless" | "transient" | "failure";

/** A cause that a team's rules file defines. It is stored with the incident, since readers may not have that file. */
export interface TeamAdvice {
  title: string;
  explanation?: string;
  fix?: { title: string; detail: string; commands: string[]; risk: "safe" | "caution" | "destructive" };
  runbook?: string;
}

/** What the rules make of one failing entry. */
export interface Finding {
  /** A built-in cause's id, or a team's own. */
  cause: string;
  culprit: Culprit | null;
  facts: Facts;
  permissions?: Permission[];
  /** The wrapped errors, outermost first. */
  chain: string[];
  /** The innermost error as one bounded line. */
  summary: string;
  /** The innermost error with names and volatile parts masked. It groups failures that have no culprit. */
  template: string;
  /** What the id is made from, where redaction has since taken something out. It may hold a credential: never store it. */
  idBasis?: Pick<Finding, "cause" | "culprit" | "template">;
  /** What keywords alone made of this failure, where that differs. Version 0.1 made its id from it. */
  former?: Pick<Finding, "cause" | "culprit" | "template"> & { kind?: string };
  disposition: Disposition;
  /** The whole controller is stopped: it crashed, has no leader, or cannot list or watch. */
  stopsController: boolean;
  /** The reconciled object, where the error's text names it better than the entry does. */
  object?: Ref;
  objectGuessed?: boolean;
  /** When a lease that the text names runs out. */
  expiresAt?: Millis;
  teamAdvice?: TeamAdvice;
}

export interface CauseInfo {
  id: string;
  title: string;
  /** For someone who has never met this failure. */
  explanation: string;
  /** What looks like this cause and is another. */
  notThis?: string;
  examples: string[];
}
