import { caution, type Draft, forAuthor, look, safe } from "@/lib/diagnosis/advice/draft";
import { lookAround } from "@/lib/diagnosis/advice/inspect";
import { addAt, canI, getAll } from "@/lib/diagnosis/advice/kubectl";
import { type Case, type CauseState, withEvidence } from "@/lib/diagnosis/advisor";
import { confirmed, type Observation, ruledOut, unknown } from "@/lib/diagnosis/checks";
import { listOf, sentences, unique } from "@/lib/diagnosis/prose";
import { type BindingEvidence, bindingEvidence, checkBindings } from "@/lib/diagnosis/rbac/bindings";
import { bindingManifest, grantManifest, kubebuilderMarkers, rulesFor } from "@/lib/diagnosis/rbac/manifests";
import {
  dangersOf,
  describeGrant,
  type Grant,
  grantKey,
  isExact,
  minimalGrants,
  serviceAccountOf,
  typeOf,
  withGroup,
} from "@/lib/diagnosis/rbac/permissions";
import {
  deletedNamespaces,
  discoverGroups,
  finalizersPermission,
  type Review,
  review,
} from "@/lib/diagnosis/rbac/review";
import { dictionary, fields, list, type Of, text } from "@/lib/diagnosis/shape";
import { pluralOf } from "@/lib/kube/kinds";
import type { Permission } from "@/lib/model/finding";
import type { IncidentRecord } from "@/lib/model/incident";
import { describeRef, qualifiedName } from "@/lib/model/ref";

const permission = fields({ subject: text, verb: text, resource: text }, { group: text, namespace: text });
const evidence = fields(
  { groups: dictionary(text), allowed: list(text) },
  { inferred: permission, bindings: bindingEvidence, deleted: list(text) },
);

function nameOf(subject: string): string {
  const account = serviceAccountOf(subject);
  return account ? describeRef(account) : subject;
}

/** The rights that a refused Role would hand out are needed only in that Role's namespace, which the error omits. */
function permissionsOf({ permissions, facts, chain, resources }: IncidentRecord): Permission[] {
  if (facts.variant !== "escalation" || !/(?<!cluster)role(binding)?s\.rbac/.test(chain.join(" "))) return permissions;
  const namespace = facts.targetNamespace ?? resources[0]?.ref.namespace;
  return namespace
    ? permissions.map((permission) => ({ ...permission, namespace: permission.namespace ?? namespace }))
    : [];
}

function outside(namespaces: string[] | undefined, permissions: Permission[]): Permission[] {
  return permissions.filter(({ namespace }) => !namespace || !namespaces?.includes(namespace));
}

function summarise(grants: Grant[]): string {
  const verbsOn = (type: string): string[] =>
    unique(grants.filter((grant) => grant.resource === type).map(({ verb }) => verb));
  return listOf(unique(grants.map(({ resource }) => resource)).map((type) => `${listOf(verbsOn(type), 8)} ${type}`));
}

function checkAccess(subject: string, { allowed, denied, unanswered, isSample }: Review): Observation {
  const title = `${nameOf(subject)} is denied`;
  const now = allowed.length > 0 && `It may now ${listOf(allowed.map(describeGrant))}.`;
  if (denied.length === 0)
    return unanswered
      ? unknown(title, sentences(unanswered, now))
      : ruledOut(
          title,
          `A SubjectAccessReview allows ${isSample ? `all ${allowed.length} that were asked about` : "all that was refused"}. ${now}`,
        );
  const caveat = !serviceAccountOf(subject) && "Rights that it holds through a group of its own are not seen.";
  return confirmed(
    title,
    sentences(`A SubjectAccessReview says that it may not ${listOf(denied.map(describeGrant))}.`, now, caveat),
  );
}

function stateOf(subject: string, { allowed, denied, unanswered }: Review): CauseState {
  if (denied.length > 0) return serviceAccountOf(subject) ? "blocking" : "present";
  if (unanswered) return "unknown";
  // A refused event is dropped and never retried, and its object fails or not for reasons of its own.
  return allowed.every(({ resource }) => resource === "events") ? "over" : "gone";
}

function grantFix(subject: string, grants: Grant[], left: Permission[], { record }: Case): Draft {
  const dangers = dangersOf(grants);
  const isDefault = serviceAccountOf(subject)?.name === "default";
  const namespaces = unique(grants.map(({ namespace }) => namespace));
  return (dangers.length > 0 || isDefault || record.facts.variant === "escalation" ? caution : safe)({
    title: `Let ${nameOf(subject)} ${summarise(grants)}`,
    detail: sentences(
      `The manifest grants only what the denied calls need, ${namespaces.includes(undefined) ? "across the cluster" : `in ${listOf(namespaces.map(String))}`}, and changes no existing role.`,
      grants.some(({ verb }) => verb === "watch") && "List and watch come together, because an informer needs both.",
      grants.some(({ resource }) => resource === "leases") && "Leader election needs get, create and update together.",
      record.facts.variant === "escalation" &&
        "An account may only hand out rights that it holds, so make sure that it should hold these.",
      ...dangers,
      isDefault &&
        "Every pod that names no account runs as “default” and gets these rights too; it is better to set the controller's serviceAccountName.",
      left.length > 0 &&
        `It leaves out ${listOf(left.map(describeGrant))}, for which the error gives no exact rule or API group.`,
    ),
    manifest: grantManifest(subject, grants),

    thenRetry: !record.stopsController && grants.some(({ resource }) => resource !== "events"),
  });
}

function rebind(
  subject: string,
  { binding, role, account, accountExists, managedBy }: NonNullable<BindingEvidence["misbound"]>,
): Draft {
  return caution({
    title: `Bind ${role.kind} ${role.name} to the account that the controller runs as`,
    detail: sentences(
      `The role is right, and the binding is wrong: ${describeRef(binding)} names ${qualifiedName(account)}${accountExists ? "" : ", which does not exist"}, but the controller runs as ${nameOf(subject)}.`,
      "The manifest adds a binding with all of that role's rights.",
      accountExists
        ? "If the controller is meant to run as the other account, correct its serviceAccountName or namespace instead."
        : "Correct the original at its source too.",
    ),
    manifest: bindingManifest(subject, role, binding.namespace),
    managedBy,
    thenRetry: true,
  });
}

function extendRole({ ref, managedBy }: NonNullable<BindingEvidence["ownRole"]>, grants: Grant[]): Draft {
  return caution({
    title: `Or add the rules to ClusterRole ${ref.name}`,
    detail: sentences(
      "The account gets its other rights from this role. Rules added here hold in every namespace, which is what a controller that serves the whole cluster needs.",
      ref.name.startsWith("system:") &&
        "It is one of Kubernetes' own roles, so something removed the rule: find out what.",
      ...dangersOf(grants),
    ),
    commands: rulesFor(grants).map((rule) => addAt(ref, "/rules/-", rule)),
    managedBy,
    thenRetry: true,
  });
}

function withoutGrant(found: Case, permissions: Permission[]): Draft {
  const { variant } = found.record.facts;
  const subject = permissions[0]?.subject ?? "";
  const commands = [
    ...permissions.slice(0, 3).map((one) => canI(one.subject, one.verb, typeOf(one), one.namespace)),
    ...lookAround(found),
  ];
  if (variant === "node" || subject.startsWith("system:node:")) {
    const detail =
      "A node may only read what its own pods use, so this passes when a pod has just come or gone. If it lasts, check that the kubelet's certificate carries this node's name. Do not widen a node's rights with RBAC.";
    return safe({ title: "Check that the object belongs to a pod on this node", detail, commands });
  }
  if (subject === "system:anonymous") {
    const detail =
      "The request carried no credentials. Check that the pod mounts its service account token, or that its kubeconfig has a user. Never grant rights to system:anonymous.";
    return safe({ title: "Give the client credentials", detail, commands });
  }
  const details: Record<string, string> = {
    "owner-reference":
      "Setting blockOwnerDeletion needs “update” on the owner's finalizers subresource. Grant that to the controller's account.",
    escalation:
      "An account may only create or bind a role whose rights it holds itself. Grant it those rights, and not “escalate” or “bind”, which let it give itself any.",
  };
  const otherwise =
    "The error does not give an exact rule. Find the verb, resource and API group, and grant only those; cluster-admin would hide this error and allow everything else.";
  return safe({
    title:
      variant === "owner-reference"
        ? "Let the controller update the owner's finalizers"
        : "Find the missing permission, and grant only that",
    detail: details[variant ?? ""] ?? otherwise,
    commands,
  });
}

function markers({ record, subjects }: Case, grants: Grant[]): Draft | false {
  const { group, kind } = subjects[0]?.ref ?? {};
  const finalizers = record.facts.variant === "owner-reference" &&
    kind &&
    group && [{ verb: "update", group, resource: `${pluralOf(kind)}/finalizers` }];
  const needed = (grants.length > 0 ? grants : finalizers || []).filter(isExact);
  return (
    needed.length > 0 &&
    forAuthor({
      title: "Ship the permission with the controller",
      detail:
        "Add the rules to the role that the controller is installed with. In a kubebuilder project, put these markers above Reconcile and run “make manifests”.",
      snippet: kubebuilderMarkers(needed),
    })
  );
}

function advise(found: Case<Of<typeof evidence>>): (Draft | false | undefined)[] {
  const { record, evidence: live } = found;
  const permissions = live?.inferred ? [live.inferred] : outside(live?.deleted, permissionsOf(record));
  const subject = permissions[0]?.subject;
  const resolved = permissions
    .filter((one) => one.subject === subject)
    .map((one) => ({ one, grant: withGroup(one, live?.groups) }));
  const exact = resolved.flatMap(({ grant }) => (grant && isExact(grant) ? [grant] : []));
  const left = resolved.filter(({ grant }) => !grant || !isExact(grant)).map(({ one }) => one);
  const error = record.chain.join(": ");
  const all = minimalGrants(exact, error);
  if (!subject || all.length === 0 || record.facts.variant === "node" || /^system:(anonymous$|node:)/.test(subject)) {
    return [withoutGrant(found, permissions), markers(found, [])];
  }
  const stillDenied = exact.filter((grant) => !live?.allowed.includes(grantKey(grant)));
  const grants = stillDenied.length > 0 ? minimalGrants(stillDenied, error) : all;
  const { misbound, ownRole } = live?.bindings ?? {};
  const first = grants[0];
  return [
    misbound && rebind(subject, misbound),
    grantFix(subject, grants, left, found),
    ownRole && extendRole(ownRole, grants),
    !live?.bindings &&
      look({
        title: "Check what the account may do now",
        detail:
          "If the controller ships a role with these rights already, its binding may name the wrong account or namespace. Asking as another account needs the right to impersonate it.",
        commands: [
          first && canI(subject, first.verb, typeOf(first), first.namespace),
          getAll({ kind: "clusterrolebindings" }, "-o", "wide"),
          getAll({ kind: "rolebindings" }, "-o", "wide"),
        ],
      }),
    !ownRole?.ref.name.startsWith("system:") && markers(found, all),
  ];
}

export const advisor = withEvidence(evidence, {
  async investigate(inquiry) {
    const { record } = inquiry;
    const needsInference = record.facts.variant === "owner-reference" && record.permissions.length === 0;
    const inferred = needsInference ? await finalizersPermission(inquiry) : undefined;
    const deleted = await deletedNamespaces(permissionsOf(record), inquiry);
    const permissions = inferred ? [inferred] : outside(deleted, permissionsOf(record));
    const subject = permissions[0]?.subject;
    const groups = await discoverGroups(inquiry);
    const grants = permissions.flatMap((one) => withGroup(one, groups) ?? []);
    if (!subject || grants.length === 0) {
      return {
        cause: "unknown",
        checks: [unknown("The account is denied", "The error does not name the account and its permission in full.")],
      };
    }
    const outcome = await review(subject, unique(grants, grantKey), inquiry);
    if (grants.length < permissions.length) outcome.unanswered ??= "The API group of a denied resource is not known.";
    const cause = stateOf(subject, outcome);
    const bindings =
      cause === "gone" || cause === "over"
        ? undefined
        : await checkBindings(subject, outcome.denied.length > 0 ? outcome.denied : grants, inquiry);
    return {
      cause,
      checks: [checkAccess(subject, outcome), ...(bindings ? [bindings.check] : [])],
      evidence: {
        groups,
        inferred,
        deleted,
        allowed: outcome.allowed.map(grantKey),
        bindings: bindings?.check.result === "unknown" ? undefined : bindings?.evidence,
      },
    };
  },
  advise,
});
