import type { Kind as KnownKind } from "@/lib/kube/kinds";
import { NAME, NAMESPACE } from "@/lib/kube/names";
import type { Ref } from "@/lib/model/ref";
import { DEPENDENCIES, knownKind, refOfKind, spokenKind } from "./kinds";
import { makeRef, UID } from "./names";

const QUOTE = String.raw`\\{0,7}["'\x60]"?`;
const SLASHED = new RegExp(
  String.raw`(?<=^|[\s"'\x60\[({=<])(?:([A-Z]\w{1,62})/)?(${NAMESPACE}|[A-Z]\w{1,62}|[a-z]{1,63}\.[a-z0-9.]{1,100})/(${NAME})(?=$|[\s"'\x60\])}>,;\\]|[.:]+(?:\s|$))`,
  "g",
);
const WORDS_BEFORE = /(?:([A-Za-z]{1,40}) )?([A-Za-z][\w-]{0,62})[:=]? ?[\\"'`[({<]{0,6}$/;
const NOT_A_NAMESPACE =
  /^(?:\d+|application|text|net|i|n|and|read|tcp|udp|linux|refs|heads|encoding|crypto|os|io|http|input|true|yes|he|client|cpu|plugin|request|(?:creat|updat|add|delet|install|upgrad|patch|get|list|start|enabl|mount|attach)(?:e|ed|ing)?)$/;
const NOT_A_NAME =
  /^(?:v\d+(?:(?:alpha|beta)\d+)?|\d+|status|scale|finalizers|exec|log|eviction|proxy|binding|token|name|kind)$|\.(?:go|ya?ml|json|py|js|rs|tpl|txt|crt|key|pem|tgz|git|sock)$/;
const NOT_AN_OBJECT_AFTER =
  /^(?:image|chart|repo|repository|branch|path|file|directory|plugin|type|version|group|annotation|label|finalizer|driver|module|package|template|account|revision)$/i;
const WORKED_ON =
  /^(?:sync|syncing|synchronizing|reconcile|reconciling|reconciliation|process|processing|handling|requeuing|requeueing|re-queuing|reenqueuing|dropping|key|item)$/i;
const MISSING = /^\\{0,7}["']?:? (?:is |was )?(?:not found|not ready|does not exist|doesn't exist)/;
const CAPITALISED_PROSE =
  /^(?:Error|Failed|Sync|Syncing|Reconcile|Reconciling|Reconciler|Reconciliation|Processing|Dropping|Requeuing|Updating|Creating|Deleting|Object|Resource|Key|Item|For|In|On|Of|The|Get|Put|Post|Patch|Delete|Warning|Skipping|Name|Unable|Cannot|Could|Some|No|With|From|To|Update|Create|Apply|Status|Retry|Requeue|Provision|Handle|Process|Namespace|[A-Z][a-z]+(?:ed|ing))$/;

const COMMON_WORD = /^(?:content|resources?|objects?|found|exists?|status|failed|created|is|not|for|list|spec|key)$/;

export type Kind = Pick<KnownKind, "kind" | "group">;

/** The kind that the words before a name give: `StatefulSet`, `replica set`, `pvc`, or any word in CamelCase. */
function kindBefore(previous: string | undefined, word: string): Kind | undefined {
  const known = (previous ? spokenKind(previous + word) : undefined) ?? spokenKind(word);
  if (known) return known;
  if (word === "lock" && previous === "resource") return knownKind("Lease");
  if (word === "scheduling") return knownKind("Pod");
  if (word === "resource" || word === "object") return previous ? kindBefore(undefined, previous) : undefined;
  if (
    /(?:Controller|Operator|Reconciler|Handler|Error|Exception|\wWorker)$|^[A-Z][a-z]+(?:Failed|Update|Create)/.test(
      word,
    )
  )
    return undefined;
  return /^[A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*$/.test(word) && !CAPITALISED_PROSE.test(word)
    ? { kind: word }
    : undefined;
}

/** `Input/output` starts a sentence, where `Client/web-1` is an object. */
function isProse(first: string, name: string): boolean {
  return (
    NOT_A_NAMESPACE.test(first) || (/^[a-z]+$/.test(name) && /^(?:Input|Read|And|Yes|True|Start|Enable)$/.test(first))
  );
}

/** `ns/name`, `Kind/ns/name` or `kind/name`. The first is taken, since errors wrap from the outside in. */
function fromSlashes(text: string, reconciled: Kind | undefined): Ref | undefined {
  for (const match of text.matchAll(SLASHED)) {
    const [all, prefixKind, first = "", name = ""] = match;
    if (isProse(first, name) || NOT_A_NAME.test(name)) continue;
    const [, previous, word = ""] = WORDS_BEFORE.exec(text.slice(Math.max(0, match.index - 60), match.index)) ?? [];
    if (NOT_AN_OBJECT_AFTER.test(word)) continue;
    const workedOn = WORKED_ON.test(word) || WORKED_ON.test(previous ?? "");
    const kind = kindBefore(previous, word);
    let ref: Ref;
    if (prefixKind) ref = refOfKind(prefixKind, { namespace: first, name });
    else if (/^[A-Z]/.test(first) || (!kind && !workedOn && !reconciled && knownKind(first.split(".")[0] ?? "")))
      ref = refOfKind(first, { name });
    else if (first.includes(".")) continue;
    else {
      const type = (match.index === 0 || workedOn || !kind ? reconciled : undefined) ?? kind;
      ref = makeRef(name, first, type?.kind, type?.group);
    }
    const missing = MISSING.test(text.slice(match.index + all.length, match.index + all.length + 30));
    if (workedOn || !(missing || DEPENDENCIES.has(ref.kind ?? ""))) return ref;
  }
  return undefined;
}

const IN_NAMESPACE = new RegExp(
  String.raw`(?:([A-Za-z]{1,40}) )?\b([A-Za-z]{2,63}):? (?:${QUOTE}|\[)?(${NAME})(?:${QUOTE}|\])?,? (?:in|from|of) (?:the )?(?:namespace|ns):? (?:${QUOTE}|\[)?(${NAMESPACE})\b`,
);

function fromNameInNamespace(text: string): Ref | undefined {
  const [all = "", previous, word = "", name, namespace] =
    (/ (?:namespace|ns)\b/.test(text) && IN_NAMESPACE.exec(text)) || [];
  const kind = name && !knownKind(name) && !COMMON_WORD.test(name) ? kindBefore(previous, word) : undefined;
  if (!name || DEPENDENCIES.has(kind?.kind ?? "")) return undefined;
  // A noun that is no kind we know still names an object, if the name is set off and is not said to be absent.
  const isSetOff = /["'\x60]/.test(all) && !/not found|not exist|cannot \w+ resource/.test(text);
  return kind || isSetOff ? makeRef(name, namespace, kind?.kind, kind?.group) : undefined;
}

const API_PATH = new RegExp(
  String.raw`/(?:api|apis/([a-z0-9.-]{1,253}))/v\w{1,20}/(?:namespaces/(${NAMESPACE})/)?([a-z0-9]{1,63})/(${NAME})(?![\w.-]*\w)(/\w{1,63})?`,
);

export function fromApiPath(text: string): Ref | undefined {
  const [, group, namespace, plural = "", name, rest] = API_PATH.exec(text) ?? [];
  const known = knownKind(plural);
  const isList = plural === "namespaces" && rest !== undefined && !/^\/(?:status|finalize)$/.test(rest);
  // Without a namespace, only a kind that we know tells Kubernetes from any other `/api/v1`.
  if (!name || isList || plural === "events" || !(namespace || group || known)) return undefined;
  return DEPENDENCIES.has(known?.kind ?? "") && /\bGET\b|\bGet "/.test(text)
    ? undefined
    : makeRef(name, namespace, known?.kind, group);
}

const SYNCED_NAME = new RegExp(
  String.raw`\b(?:[Ss]ync|[Ss]yncing|[Rr]econcile|[Rr]econciling|[Pp]rocessing|[Dd]eletion of|^The|in(?= StatefulSet )|[Ee]rror (?:updating|deleting|patching)|(?:to|n't|not) (?:update|delete|patch)|status (?:for|of)) (?:(?:([A-Za-z]{1,40}) )?([A-Za-z]{2,63}) )?(?:${QUOTE}/?(${NAME})${QUOTE}|(?!failed)(${NAME})(?= failed|[:,] ))`,
);

/** The wording of the sample controller that many were copied from, for a kind with no namespace. */
const BARE_KEY = new RegExp(`^(${NAME}) failed with : `);

const SYNCING_BARE_KEY = new RegExp(`^[Ee]rror syncing ${QUOTE}${NAME}${QUOTE}: `);

/** A name with no namespace counts only as the thing that was being worked on. */
function fromSyncedName(text: string, reconciled: Kind | undefined): Ref | undefined {
  const key = BARE_KEY.exec(text)?.[1];
  if (key) return makeRef(key, undefined, reconciled?.kind, reconciled?.group);
  const [, previous, word, quoted, bare] = SYNCED_NAME.exec(text) ?? [];
  const kind = (word ? kindBefore(previous, word) : undefined) ?? reconciled;
  const name =
    quoted ??
    (word && kind && bare && !spokenKind(word + bare) && (reconciled || word === "StatefulSet" || /[\d-]/.test(bare))
      ? bare
      : undefined);
  return name && !UID.test(name) && !(DEPENDENCIES.has(kind?.kind ?? "") && text.includes("not found"))
    ? makeRef(name, undefined, kind?.kind, kind?.group)
    : undefined;
}

const LABELLED = new RegExp(
  String.raw`\b[nN]ame[:=] ?(?:${QUOTE}|\[)?(${NAME})(?:${QUOTE}|\])?,? [nN]amespace[:=] ?(?:${QUOTE}|\[)?(${NAMESPACE})|\b[nN]amespace(?:[:=] ?| \[)(?:${QUOTE})?(${NAMESPACE})(?:${QUOTE}|\])?,? [nN]ame(?:[:=] ?| \[)(?:${QUOTE})?(${NAME})`,
);

/** `Name: "web", Namespace: "shop"`, in either order, as kubectl and many format strings have it. */
function fromLabelled(text: string): Ref | undefined {
  const match = text.includes("amespace") ? LABELLED.exec(text) : null;
  const name = match?.[1] ?? match?.[4];
  if (!match || !name) return undefined;
  const type = /(?:([a-z0-9.-]{1,253})\/)?v\d\w{0,20}, Kind=(\w{1,63})/.exec(text.slice(0, match.index));
  return makeRef(name, match[2] ?? match[3], type?.[2], type?.[1]);
}

const STORAGE_KEY = new RegExp(`Key: /(?:[a-z0-9.-]{1,253}/){1,2}([a-z0-9]{1,63})/(${NAMESPACE})/(${NAME}),`);
const GONE = new RegExp(
  String.raw`(?:no longer exists|not found for key): ([a-zA-Z0-9]{1,63})(?:\.([a-z0-9.-]{1,253}))? ${QUOTE}(${NAME})${QUOTE} not found`,
);

const DENIED_WRITE = new RegExp(
  String.raw`\b([a-z0-9]{1,63})(?:\.([a-z0-9.-]{1,253}))? ${QUOTE}(${NAME})${QUOTE} is forbidden: User \S{1,300} cannot (?:update|patch|delete) (?:.{1,400}? in the namespace ${QUOTE}(${NAMESPACE}))?`,
);

/** A write that RBAC denied is nearly always to the reconciled object's status or finalizers, or to its child. */
function fromDeniedWrite(text: string): Ref | undefined {
  const [, plural = "", group, name, namespace] = (text.includes("is forbidden") && DENIED_WRITE.exec(text)) || [];
  return name && !/^(?:events|secrets)$/.test(plural)
    ? makeRef(name, namespace, knownKind(plural)?.kind, group)
    : undefined;
}

const WRITTEN = new RegExp(
  String.raw`cannot be fulfilled on ([a-z0-9]{1,63})(?:\.([a-z0-9.-]{1,253}))? ${QUOTE}(${NAME})${QUOTE}|\b([A-Z]\w{1,62})(?:\.([a-z0-9.-]{1,253}))? ${QUOTE}(${NAME})${QUOTE} is invalid`,
);

/**
 * The object that the API server refused to change. It may be a child, so this comes last. A Lease is
 * left out, since without its namespace it would be listed beside itself.
 */
function fromRefusedWrite(text: string): Ref | undefined {
  const match = WRITTEN.exec(text) ?? GONE.exec(text);
  const name = match?.[3] ?? match?.[6];
  if (!match || !name || /^(?:secrets|Secret|leases)$/.test(match[1] ?? match[4] ?? "")) return undefined;
  // A failed precondition gives etcd's key, which has the namespace.
  const key = STORAGE_KEY.exec(text);
  const namespace = key?.[3] === name && !knownKind(key[2] ?? "") ? key[2] : undefined;
  return makeRef(name, namespace, match[4] ?? knownKind(match[1] ?? "")?.kind, match[2] ?? match[5]);
}

/** A guess at the reconciled object from the shape of the text. `reconciled` is the kind that the writer works on. */
export function objectFromProse(text: string, reconciled?: Kind): Ref | undefined {
  // What follows the work queue's key may name any number of other objects.
  if (SYNCING_BARE_KEY.test(text)) return fromSyncedName(text, reconciled);
  const named =
    (text.includes("/") ? fromSlashes(text, reconciled) : undefined) ?? fromNameInNamespace(text) ?? fromLabelled(text);
  if (named) return named;
  const synced = fromSyncedName(text, reconciled);
  if (reconciled) return synced;
  const path = fromApiPath(text);
  return synced && synced.name !== path?.name ? synced : (path ?? fromDeniedWrite(text) ?? fromRefusedWrite(text));
}
