import { caution, type Draft, safe } from "@/lib/diagnosis/advice/draft";
import { lookAround, namesOf, otherSide } from "@/lib/diagnosis/advice/inspect";
import { create, describe, get, getAll, patch, replaceAt, scaleUp } from "@/lib/diagnosis/advice/kubectl";
import { supplyImage } from "@/lib/diagnosis/advice/pods";
import { protectFirst } from "@/lib/diagnosis/advice/products";
import { render } from "@/lib/diagnosis/advice/shell";
import { copyDefaultClass, defaultClass, defaultClassAmong } from "@/lib/diagnosis/advice/storage-class";
import { type Case, type Findings, type Inquiry, type Judge, withEvidence } from "@/lib/diagnosis/advisor";
import { confirmed, ruledOut, unknown } from "@/lib/diagnosis/checks";
import { found, isSecret } from "@/lib/diagnosis/live/bounded-reader";
import { isAutoscaler } from "@/lib/diagnosis/live/owners";
import { likelyMeant } from "@/lib/diagnosis/objects/similar";
import { culpritRef, located, MAX_SUBJECTS } from "@/lib/diagnosis/objects/subject";
import { describeHealth, listOf, sentences } from "@/lib/diagnosis/prose";
import { fields, flag, list, type Of, ref, text } from "@/lib/diagnosis/shape";
import { healthOf } from "@/lib/ecosystems/health";
import { labelsAt, numberAt, textAt } from "@/lib/kube/fields";
import { builtInKindOf } from "@/lib/kube/kinds";
import { type ServiceUse, serviceUsesOf } from "@/lib/kube/service-uses";
import { groupOf, type KubeObject, refOf } from "@/lib/model/cluster";
import type { IncidentRecord } from "@/lib/model/incident";
import { describeRef, type Ref, sameObject } from "@/lib/model/ref";
import { saying } from "../fix";

/** Where an object names what is missing. */
const reference = fields({ user: ref, pointer: text }, {});
const evidence = fields(
  {},
  { meant: text, existing: list(text), scaledToZero: flag, defaultClass, references: list(reference) },
);
type Evidence = Of<typeof evidence>;

const CLUSTER_SCOPED = /^(Namespace|Node|PersistentVolume|\w+Class|Cluster[A-Z]\w+)$/;

function dependencyOf(record: IncidentRecord): (Ref & { kind: string }) | undefined {
  const ref = culpritRef(record);
  if (!ref || record.facts.variant === "outside" || record.facts.variant === "image") return undefined;
  const { targetName, targetGroup } = record.facts;
  const kind = builtInKindOf(ref.kind) ?? ref.kind;
  const namespace = CLUSTER_SCOPED.test(kind) ? undefined : (ref.namespace ?? record.resources[0]?.ref.namespace);
  return {
    ...(targetName === ref.name && targetGroup && { group: targetGroup }),
    kind,
    ...(namespace && { namespace }),
    name: ref.name,
  };
}

async function checkAbsent(
  ref: Ref & { kind: string },
  title: string,
  { cluster }: Inquiry,
): Promise<Findings<Evidence>> {
  const siblings = found(await cluster.list({ group: ref.group, kind: ref.kind }, { namespace: ref.namespace }));
  const names = siblings?.map(({ metadata }) => metadata.name);
  const meant = names && likelyMeant(ref.name, names);
  const detail = sentences(
    "It does not exist now.",
    meant && `${ref.kind} ${meant} does, so the name may be misspelt.`,
  );
  // Classes are few and belong to no tenant, so their names are worth showing.
  return {
    cause: "present",
    checks: [confirmed(title, detail)],
    evidence: {
      meant,
      defaultClass: defaultClassAmong(siblings ?? []),
      existing: ref.kind.endsWith("Class") ? names?.slice(0, 10) : undefined,
    },
  };
}

async function checkDependency(ref: Ref & { kind: string }, inquiry: Inquiry): Promise<Findings<Evidence>> {
  const { variant, key } = inquiry.record.facts;
  const trouble =
    variant === "key"
      ? `lacks the key ${key ?? "that is needed"}`
      : variant === "not-ready"
        ? "is not ready"
        : "is missing";
  const title = `${describeRef(ref)} ${trouble}`;
  if (isSecret(ref)) {
    const command = variant === "key" ? describe(ref) : get(ref);
    const line = command && render([command], inquiry.cluster.context);
    return {
      cause: "unknown",
      checks: [
        unknown(title, sentences("Retrace never reads Secrets.", line && `This shows it, without its values: ${line}`)),
      ],
    };
  }
  const lookup = await inquiry.cluster.get(ref);
  if (lookup.state === "unreadable") return { cause: "unknown", checks: [unknown(title, lookup.reason)] };
  if (lookup.state === "absent") {
    const served = (await inquiry.cluster.resolve(ref)).state !== "absent";
    return served
      ? checkAbsent(ref, title, inquiry)
      : { cause: "unknown", checks: [unknown(title, `The cluster serves no kind called ${ref.kind}.`)] };
  }
  const object = lookup.value;
  if (variant === "key") {
    const keys = Object.keys({ ...labelsAt(object, "data"), ...labelsAt(object, "binaryData") });
    if (!key) return { cause: "unknown", checks: [unknown(title, "The error does not name the key.")] };
    if (!keys.includes(key))
      return { cause: "present", checks: [confirmed(title, `Its keys are ${listOf(keys, 8) || "none"}.`)] };
    return { cause: "gone", checks: [ruledOut(title, "It has the key now.")] };
  }
  const health = healthOf(object);
  if (variant !== "not-ready")
    return {
      cause: "gone",
      checks: [ruledOut(title, `It exists now, and was created at ${object.metadata.creationTimestamp}.`)],
    };
  if (numberAt(object, "spec.replicas") === 0 && groupOf(object.apiVersion) === "apps")
    return { cause: "present", checks: [confirmed(title, "It is scaled to 0.")], evidence: { scaledToZero: true } };
  if (health.state === "unknown" || health.state === "suspended")
    return { cause: "unknown", checks: [unknown(title, `It exists, and ${describeHealth(health)}.`)] };
  const ready = health.state === "healthy";
  return {
    cause: ready ? "gone" : "present",
    checks: [(ready ? ruledOut : confirmed)(title, `It ${describeHealth(health)}.`)],
  };
}

/** An autoscaler that has been pointed elsewhere no longer needs what is missing. */
function retargeted(ref: Ref, { liveResources }: Inquiry): boolean {
  // Its log names the target in its own place, so the missing object can be among the resources.
  const objects = liveResources
    .filter(({ resource }) => !sameObject(resource.ref, ref))
    .map(({ lookup }) => found(lookup));
  return (
    objects.length > 0 &&
    objects.every(
      (object) =>
        object &&
        groupOf(object.apiVersion) === "autoscaling" &&
        textAt(object, "spec.scaleTargetRef.kind") === ref.kind &&
        textAt(object, "spec.scaleTargetRef.name") !== ref.name,
    )
  );
}

/** Many routes have no status, so they are past a missing Service when it exists, or they no longer name it. */
function withServiceUsers(findings: Findings<Evidence>, service: Ref, { liveResources }: Inquiry): Findings<Evidence> {
  if (findings.cause === "unknown") return findings;
  const namings = (user: KubeObject): ServiceUse[] =>
    serviceUsesOf(user).filter((use) => sameObject(use.service, service));
  const judge: Judge = async (user) => {
    if (findings.cause === "present" && namings(user).length > 0)
      return { isFailing: true, detail: "sends requests to it" };
    const isSilentUser = serviceUsesOf(user).length > 0 && healthOf(user).state === "unknown";
    return isSilentUser ? { isFailing: false, detail: "no longer lacks this Service" } : undefined;
  };
  const references = liveResources
    .flatMap(({ lookup }) => found(lookup) ?? [])
    .flatMap((user) => namings(user).map(({ pointer }) => ({ user: refOf(user), pointer })))
    .slice(0, MAX_SUBJECTS);
  return {
    ...findings,
    judge,
    evidence: findings.evidence?.meant ? { ...findings.evidence, references } : findings.evidence,
  };
}

function correctReference(ref: Ref & { kind: string }, meant: string, { subjects, evidence }: Case<Evidence>): Draft {
  const autoscaler = subjects.flatMap(({ ref, owner }) => [ref, owner]).find(isAutoscaler);
  const { owner, ref: own, notes } = subjects[0] ?? {};
  const workload = [owner ?? own].find((one) => /^(Deployment|StatefulSet|DaemonSet)$/.test(one?.kind ?? ""));
  const rename =
    ref.kind === "ServiceAccount"
      ? patch(workload, { spec: { template: { spec: { serviceAccountName: meant } } } })
      : undefined;
  return caution({
    title: `Refer to ${meant} instead of ${ref.name}`,
    detail: sentences(
      `${ref.kind} ${meant} exists, and ${ref.name} looks like a misspelling of it in ${namesOf(subjects)}.`,
      autoscaler && "Make sure that no other autoscaler has that target: two on one workload both stop.",
      rename && "Changing the pod template starts a rollout.",
    ),
    commands: [
      autoscaler ? patch(autoscaler, { spec: { scaleTargetRef: { name: meant } } }) : rename,
      ...(evidence?.references ?? []).map(({ user, pointer }) => replaceAt(located(user), pointer, ref.name, meant)),
    ],
    managedBy: notes?.managedBy,
  });
}

function supply(ref: Ref & { kind: string }, found: Case<Evidence>): Draft {
  const { record, subjects, evidence: live } = found;
  const { variant, key } = record.facts;
  const name = describeRef(ref);
  const manager = subjects[0]?.notes?.managedBy;
  const addToSource =
    manager &&
    `What names it is managed by ${manager}, so make the lasting change in its source, or the next install fails in the same way.`;
  if (live?.scaledToZero) {
    return caution({
      title: `Scale ${name} up again`,
      detail: `It is what ${namesOf(subjects)} waits for, and is scaled to 0. Make sure that nobody stopped it on purpose.`,
      commands: scaleUp(ref),
    });
  }
  if (variant === "not-ready") {
    return safe({
      title: `Get ${name} ready`,
      detail: `It is what ${namesOf(subjects)} waits for, and its own conditions say what is wrong. The wait ends once it is ready, and never if it has failed for good, as a Job can.`,
      commands: [describe(ref)],
    });
  }
  if (variant === "key") {
    return safe({
      title: `Add the key ${key ?? "that is needed"} to ${name}`,
      detail: "Or correct the reference, if the key has another name. The command lists the keys that it has.",
      commands: [describe(ref)],
    });
  }
  if (ref.kind === "ServiceAccount" || ref.kind === "Namespace") {
    return safe({
      title: `Create ${name}`,
      detail: sentences(
        `It is needed by ${namesOf(subjects)}, and does not exist.`,
        ref.kind === "ServiceAccount"
          ? "A new account has no rights or cloud identity, so add those that the pods need."
          : "Add the labels and quotas that your namespaces usually have.",
        addToSource,
      ),
      commands: [create(ref.kind === "Namespace" ? "namespace" : "serviceaccount", ref)],
      thenRetry: true,
    });
  }
  return safe({
    title: `Create ${name}, or correct the reference to it`,
    detail: sentences(
      `It is needed by ${namesOf(subjects)}. Create it from its real source; an empty placeholder only moves the failure somewhere harder to see.`,
      addToSource,
      live?.existing &&
        (live.existing.length > 0
          ? `The cluster has ${listOf(live.existing, 10)}.`
          : `The cluster has no ${ref.kind} at all.`),
      ref.kind === "StorageClass" &&
        "A claim's class cannot be changed, so the class needs this very name and a provisioner that runs here; a PersistentVolume of that class also binds the claim.",
    ),
    commands: [isSecret(ref) ? get(ref, "--ignore-not-found") : undefined, getAll(ref)],
  });
}

export const advisor = withEvidence(evidence, {
  async investigate(inquiry) {
    const ref = dependencyOf(inquiry.record);
    if (!ref) return { cause: "unknown", checks: [] };
    if (retargeted(ref, inquiry)) {
      return {
        cause: "gone",
        checks: [ruledOut(`${describeRef(ref)} is missing`, "The autoscaler has another target now.")],
      };
    }
    const findings = { ...(await checkDependency(ref, inquiry)), waitsFor: [ref] };
    return ref.kind === "Service" && inquiry.record.facts.variant !== "not-ready"
      ? withServiceUsers(findings, ref, inquiry)
      : findings;
  },

  isFixedUnseen: ({ culprit }) => !culprit || culprit.type === "Secret",

  advise(found) {
    if (found.record.facts.variant === "image") return supplyImage(found);
    const ref = dependencyOf(found.record);
    if (ref)
      return [
        found.evidence?.meant !== undefined && correctReference(ref, found.evidence.meant, found),
        supply(ref, found),
        found.evidence?.defaultClass && copyDefaultClass(ref.name, found.evidence.defaultClass),
      ];
    const where =
      found.record.facts.variant === "outside" ? ` at ${otherSide(found.record, "the outside service")}` : "";
    return [
      safe({
        title: `Create what is missing${where}, or correct the reference`,
        detail: `${saying(found.record)} Something that ${namesOf(found.subjects)} refers to is absent or not ready. Check its name, and the namespace, account or region that it is looked for in.`,
        commands: lookAround(found),
      }),
      protectFirst(found),
    ];
  },
});
