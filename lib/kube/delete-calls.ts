import type { Ref } from "@/lib/model/ref";
import { findKind } from "./kinds";

/** Things that controllers remove or drop while they keep the object, and that hold no data. */
const NO_DATA = String.raw`(?! (?:(?:the|an?|node|pod|old|stale) ){0,2}(?:label|annotation|taint|condition|owner ?ref\w*|watch|event|packet|message|connection|privilege|lock)s?\b)`;
const VERB = `(?:delet|destroy|prun|purg|uninstall|deprovision|decommission|terminat)(?:e|ing)?\\b|finaliz(?:e|ing)\\b|clean(?:ing)? ?up|tear(?:ing)? ?down|(?:remov(?:e|ing)|drop(?:ping)?)\\b${NO_DATA}`;
const NOUN = `deletion(?! (?:policy|protection|timestamp))|destruction|removal|finalization`;
const FAILED = "(?:fail(?:ed|ure)?|error|unable|cannot|could ?n[o']t)(?: to| while| when| during| in| on)?";
const RUNNING =
  "(?:run(?:ning)?|execut(?:e|ing)|handl(?:e|ing)|process(?:ing)?|call(?:ing)?|reconcil(?:e|ing))(?: the)?";

/** How controllers word a delete that failed. A log seldom says more of an object that is being deleted. */
const WORDING = new RegExp(
  [
    `${FAILED} (?:${RUNNING} )?(?:${VERB}|${NOUN})`,
    // Adding a finalizer is part of creating an object, so only running one counts.
    String.raw`${FAILED} ${RUNNING} finalizer|(?:^|: )finalizers?(?: \S+)? (?:failed|error)`,
    String.raw`\b(?:${VERB}|${NOUN})(?: call| handler| hook)? (?:failed|error)`,
    // The work queue's "dropping" gives up on a key, and deletes nothing.
    `(?:^|[:,] )(?:deleting|destroying|finalizing|pruning|purging|deprovisioning|uninstalling|tearing down|cleaning up|(?:removing(?! (?:the )?finalizer)|dropping(?!.{0,300} queue))${NO_DATA}) `,
    String.raw`\bdelete "?https?:|operation error [\w ]{1,40}: (?:delete|terminate)`,
    String.raw`handler '[\w/.]{0,80}(?:delet|destroy|clean_?up|tear_?down|finaliz|deprovision|purge)`,
  ].join("|"),
  "i",
);
/** A wrapper that is a function's name, such as `reconcileDelete`, or a request in capitals. */
const CODE =
  /(?:^|[ .])(?:[a-z]*(?:Delet(?:e|ion)|Destroy|Finalize|Clean[uU]p|Tear[dD]own|Deprovision)|delete|destroy|finalize|cleanup|teardown)(?!Polic|Protect|Timestamp|Option)(?:[A-Z]\w{0,60})?(?:\(\))?(?:: | failed)|\bDELETE \//;
/** Each wording and name above has one of these. Most errors have none, and this is far quicker to tell. */
const STEM = /delet|destr|prun|purg|uninstall|deprovision|decommission|terminat|finaliz|clean|tear|remov|drop/i;
const REASON = /Delet|Destroy|Deprovision|Prune|Purge|Finaliz(?!er)|Uninstall|Clean[uU]p|Teardown/;

/** From an error's wrappers, and the reason of the event or condition that carried it. */
export function isDeleteCall(chain: string[], reason: string = ""): boolean {
  const text = chain.join(": ");
  return REASON.test(reason) || (STEM.test(text) && (WORDING.test(text) || CODE.test(text)));
}

const REFUSED =
  /"([^"\s]{1,253})" is forbidden: User "[^"]{1,300}" cannot delete resource "([a-z0-9]{1,63})" in API group "([a-z0-9.-]{0,253})" (?:in the namespace "([a-z0-9-]{1,63})"|at the cluster scope)/g;

/** Every object that the API server would not delete. A deploy tool joins all of a run's refusals into one error. */
export function refusedDeletes(error: string): Ref[] {
  return [...error.matchAll(REFUSED)].map(([, name = "", plural = "", group, namespace]) => {
    const known = findKind(plural, "builtIn");
    const isKnown = known !== undefined && (known.group ?? "") === group;
    // A request for a Namespace is said to be in that namespace.
    const isInside = namespace !== undefined && !(isKnown && known.clusterScoped);
    return { ...(group && { group }), kind: isKnown ? known.kind : plural, ...(isInside && { namespace }), name };
  });
}
