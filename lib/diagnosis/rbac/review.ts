import { textAt } from "@/lib/kube/fields";
import { groupOf } from "@/lib/model/cluster";
import type { Permission } from "@/lib/model/finding";
import { controllerPod } from "../advice/kubectl";
import type { Inquiry } from "../advisor";
import { found, isWhole } from "../live/bounded-reader";
import { unique } from "../prose";
import { type Grant, groupsOf } from "./permissions";

const MAX_REVIEWS = 20;

export interface Review {
  allowed: Grant[];
  denied: Grant[];
  /** There were too many to ask about each. If another is still denied, the controller's next attempt says so. */
  isSample: boolean;
  /** Why some were not reviewed. */
  unanswered?: string;
}

/** The groups of resources that the old wording leaves out, where only one serves that plural. */
export async function discoverGroups({ record, cluster }: Inquiry): Promise<Record<string, string>> {
  const plurals = record.permissions
    .filter(({ group }) => group === undefined)
    .map(({ resource }) => resource.split("/")[0] ?? "");
  const served = plurals.length > 0 ? (found(await cluster.resources()) ?? []) : [];
  return Object.fromEntries(
    plurals.flatMap((plural) => {
      const [only, ...others] = served.filter((resource) => resource.plural === plural);
      return only && others.length === 0 ? [[plural, only.group]] : [];
    }),
  );
}

/** A refused `blockOwnerDeletion` names neither the account nor the right, which is the owner's `finalizers`. */
export async function finalizersPermission({ record, cluster, lead }: Inquiry): Promise<Permission | undefined> {
  const podRef = controllerPod(record);
  const account = podRef && textAt(found(await cluster.get(podRef)), "spec.serviceAccountName");
  const type = lead && found(await cluster.resolve({ group: groupOf(lead.apiVersion), kind: lead.kind }));
  if (!account || !type) return undefined;
  const subject = `system:serviceaccount:${podRef.namespace}:${account}`;
  return {
    subject,
    verb: "update",
    group: type.group,
    resource: `${type.plural}/finalizers`,
    namespace: lead.metadata.namespace,
  };
}

/**
 * An incident remembers every namespace in which it was ever denied. One that has been deleted since can take no grant,
 * and needs none. Where that is true of them all, the call may well be meant for a namespace that was never made.
 */
export async function deletedNamespaces(permissions: Permission[], { cluster }: Inquiry): Promise<string[]> {
  const wanted = unique(permissions.map(({ namespace }) => namespace));
  const namespaces = wanted.length > 1 ? found(await cluster.list({ group: "", kind: "Namespace" })) : undefined;
  if (!namespaces || !isWhole(namespaces) || cluster.isDump) return [];
  const living = new Set(namespaces.flatMap(({ metadata }) => (metadata.deletionTimestamp ? [] : metadata.name)));
  const deleted = wanted.flatMap((name) => (name === undefined || living.has(name) ? [] : name));
  return deleted.length < wanted.length ? deleted : [];
}

/** Asks the API server's own authorizer, with a SubjectAccessReview for each permission. */
export async function review(subject: string, grants: Grant[], { record, cluster }: Inquiry): Promise<Review> {
  const { targetResource, targetName } = record.facts;
  const outcome: Review = { allowed: [], denied: [], isSample: grants.length > MAX_REVIEWS };
  const answers = await Promise.all(
    grants.slice(0, MAX_REVIEWS).map(async (grant) => {
      const [resource = "", subresource] = grant.resource.split("/");
      // A rule may be limited to named objects, which a question with no name would miss.
      const named =
        record.resources.length <= 1 &&
        targetResource?.split("/")[0] === resource &&
        !/^(create|list|watch)$/.test(grant.verb);
      const question = { ...grant, resource, subresource, name: named ? targetName : undefined };
      return { grant, answer: await cluster.reviewAccess({ ...question, user: subject, groups: groupsOf(subject) }) };
    }),
  );
  for (const { grant, answer } of answers) {
    if (answer.state === "found") outcome[answer.value.allowed ? "allowed" : "denied"].push(grant);
    else outcome.unanswered = answer.state === "unreadable" ? answer.reason : "The API server gave no answer.";
  }
  return outcome;
}
