import { lastAuthorOf } from "@/lib/kube/authors";
import { listAt, textAt, timeAt } from "@/lib/kube/fields";
import { lastWriteTo } from "@/lib/kube/managed-fields";
import { type KubeObject, refOf } from "@/lib/model/cluster";
import type { Mark } from "@/lib/model/mark";
import { describeRef, qualifiedName } from "@/lib/model/ref";
import { MINUTE, type Millis } from "@/lib/model/time";
import { identityOf } from "./identity";
import { grantsOf, listGrants, missingFrom } from "./rbac-rules";

const MAX_CHANGES = 50;
const MAX_ACCOUNTS = 200;

type Change = Pick<Mark, "id" | "time" | "title" | "changes" | "by">;

interface Binding {
  /** As in `ClusterRole view`. */
  role: string;
  /** `namespace/name` of each ServiceAccount. */
  accounts: string[];
}

/** Marks each ServiceAccount whose roles or bindings change. */
export class RbacTracker {
  /** Rules as JSON, which is smaller than the grants that they expand to. */
  private readonly roles = new Map<string, string>();
  private readonly bindings = new Map<string, Binding>();
  /** Edits that the first lists tell of. Whom they affect is known once every binding is listed. */
  private earlierEdits: { role: string; change: Change }[] = [];

  constructor(
    private readonly report: (mark: Mark) => void,
    private readonly since: Millis,
  ) {}

  upsertRole(object: KubeObject, live: boolean, now: Millis): void {
    const role = describeRef(refOf(object));
    const [last, rules] = [this.roles.get(role), JSON.stringify(object.rules ?? [])];
    if (last === rules) return;
    this.roles.set(role, rules);
    const write = lastWriteTo(object, "rules");
    if (last !== undefined || (live && isNew(object, now))) {
      const change = describeEdit(role, grantsOf(JSON.parse(last ?? "[]")), grantsOf(object.rules));
      if (change) this.markAll(this.accountsOf(role), { ...changeTo(object, "rules", now), ...change });
    } else if (write && write.time >= this.since && write.time > (timeAt(object, "metadata.creationTimestamp") ?? 0)) {
      const change = { ...changeTo(object, "rules", write.time), title: `The rules of ${role} changed` };
      if (live) this.markAll(this.accountsOf(role), change);
      else this.earlierEdits.push({ role, change });
    }
  }

  removeRole(object: KubeObject, now: Millis): void {
    const role = describeRef(refOf(object));
    if (!this.roles.delete(role)) return;
    this.markAll(this.accountsOf(role), {
      id: `${identityOf(object)}/deleted`,
      time: now,
      title: `${role} was deleted`,
    });
  }

  upsertBinding(object: KubeObject, live: boolean, now: Millis): void {
    const name = describeRef(refOf(object));
    const [last, binding] = [this.bindings.get(name), bindingOf(object)];
    this.bindings.set(name, binding);
    if (!last && !(live && isNew(object, now))) return;
    const change = changeTo(object, "subjects", now);
    const before = last?.accounts ?? [];
    this.markAll(missingFrom(before, binding.accounts), { ...change, title: `${name} now grants ${binding.role}` });
    this.markAll(missingFrom(binding.accounts, before), {
      ...change,
      title: `${name} no longer grants ${binding.role}`,
    });
  }

  removeBinding(object: KubeObject, now: Millis): void {
    const name = describeRef(refOf(object));
    const binding = this.bindings.get(name);
    if (!binding) return;
    this.bindings.delete(name);
    const title = `${name}, which granted ${binding.role}, was deleted`;
    this.markAll(binding.accounts, { id: `${identityOf(object)}/deleted`, time: now, title });
  }

  /** Call when all four kinds have been listed. */
  markEarlierEdits(): void {
    for (const { role, change } of this.earlierEdits) this.markAll(this.accountsOf(role), change);
    this.earlierEdits = [];
  }

  private accountsOf(role: string): string[] {
    return [
      ...new Set([...this.bindings.values()].flatMap((binding) => (binding.role === role ? binding.accounts : []))),
    ];
  }

  private markAll(accounts: string[], change: Change): void {
    for (const account of accounts.slice(0, MAX_ACCOUNTS)) {
      const [namespace, name = ""] = account.split("/");
      const object = { kind: "ServiceAccount", namespace, name };
      this.report({ ...change, id: `rbac/${change.id}/${account}`, type: "rbac", object });
    }
  }
}

/** A list that was refused at first, and comes later, is full of objects that are new only to us. */
function isNew({ metadata }: KubeObject, now: Millis): boolean {
  return now - (timeAt(metadata, "creationTimestamp") ?? now) < 5 * MINUTE;
}

function changeTo(object: KubeObject, field: string, time: Millis): Omit<Change, "title"> {
  const by = lastAuthorOf(object, field)?.manager;
  return { id: `${identityOf(object)}/${object.metadata.resourceVersion}`, time, ...(by && { by }) };
}

function describeEdit(role: string, before: string[], after: string[]): Pick<Change, "title" | "changes"> | undefined {
  const [lost, gained] = [missingFrom(after, before), missingFrom(before, after)];
  if (lost.length + gained.length === 0) return undefined;
  const parts = [
    lost.length > 0 && `no longer allows ${listGrants(lost)}`,
    gained.length > 0 && `now allows ${listGrants(gained)}`,
  ];
  const changes = [
    ...lost.map((grant) => ({ path: "rules", before: JSON.stringify(grant) })),
    ...gained.map((grant) => ({ path: "rules", after: JSON.stringify(grant) })),
  ];
  return { title: `${role} ${parts.filter(Boolean).join(", and ")}`, changes: changes.slice(0, MAX_CHANGES) };
}

function bindingOf(binding: KubeObject): Binding {
  const { metadata } = binding;
  const kind = textAt(binding, "roleRef.kind");
  const namespace = kind === "Role" ? metadata.namespace : undefined;
  const accounts = listAt(binding, "subjects").flatMap((subject) => {
    const subjectName = textAt(subject, "name") ?? "";
    if (textAt(subject, "kind") === "ServiceAccount")
      return qualifiedName({ namespace: textAt(subject, "namespace") ?? metadata.namespace, name: subjectName });
    const [, accountNamespace, account] = /^system:serviceaccount:([^:]+):([^:]+)$/.exec(subjectName) ?? [];
    return textAt(subject, "kind") === "User" && account ? `${accountNamespace}/${account}` : [];
  });
  return { role: describeRef({ kind, namespace, name: textAt(binding, "roleRef.name") ?? "" }), accounts };
}
