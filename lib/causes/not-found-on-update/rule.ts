import { ABSENCE, isTargetGone, isWrite } from "@/lib/rules/facts/absence";
import { endpointFacts } from "@/lib/rules/facts/endpoint";
import { answerFacts, isOutside } from "@/lib/rules/facts/provider";
import { absentTarget, refOf, targetFacts, targetOf, typeOf } from "@/lib/rules/facts/target";
import { affected, service, target } from "@/lib/rules/phrases";
import { type Details, type Failure, only, type Rule } from "@/lib/rules/rule";
import { capture } from "@/lib/rules/text/patterns";

function describeOutside(failure: Failure): Details {
  const page = capture(failure.text, /requested URL (\S+) was not found/);
  const { url, endpoint } = endpointFacts(failure.text);
  const answer = answerFacts(failure);
  const deleting = /delet|terminat|deregist/.test(failure.lower);
  const verb = deleting ? "delete" : "update";
  return {
    facts: { variant: "outside", verb, url: page ?? url, endpoint, ...answer },
    summary: page && `The requested URL ${page} was not found on this server`,
    template: `${verb} at ${answer.provider ?? endpoint ?? "an outside API"} answered ${answer.code ?? "not found"}`,
    disposition: deleting ? "transient" : "failure",
  };
}

export const rule: Rule = {
  title: "The object was gone when it was written",
  explanation:
    "The controller tried to change or delete something that is not there. Usually the object was deleted while the controller was still working on it, and nothing needs doing. If it lasts, or every update of a kind fails alike, the controller is calling the wrong address or the resource was removed behind its back.",
  notThis: "When the absent object is one that this object refers to, the cause is dependency-missing.",
  isConsequence: true,
  signs: {
    overriding: ["precondition failed: uid in precondition", /the uid in the precondition \S+ does not match/],
    specific: [
      ...only(isTargetGone, ...ABSENCE.specific),
      ...only(isWrite, "the server could not find the requested resource"),
      "storageerror: key not found",
      // kube-rs, for an object that was deleted while it was queued.
      "not found in local store",
    ],
    general: only(isTargetGone, ...ABSENCE.general, "no longer exist", "no object with key"),
    status: only(isTargetGone, ...ABSENCE.status),
  },
  describe(failure) {
    const { lower, text, object } = failure;
    const called = targetOf(failure) ?? absentTarget(failure);
    if (!called && isOutside(failure)) return describeOutside(failure);
    const recreated = /uid in object meta: [\da-f]|does not match the uid in record/.test(lower);
    const wrapped = /internal ?(?:server )?error/.test(lower) || failure.status?.code === 500;
    const variant = recreated ? "recreated" : wrapped ? "wrapped-500" : "deleted";
    const verb = capture(text, /\b(patch|update|delete)\b/i)?.toLowerCase();
    return {
      facts: { variant, verb, ...targetFacts(called, object) },
      template: `${typeOf(called)} not found`,
      disposition: "transient",
      object: object ? undefined : refOf(called),
    };
  },
  headline(incident) {
    const { variant, verb = "update" } = incident.facts;
    if (variant === "outside") {
      return `${service(incident, "an outside API")} answers "not found" to the ${verb} of ${affected(incident)}`;
    }
    if (variant === "wrapped-500") return `A write to ${target(incident)} got a 404, reported as a server error`;
    if (variant === "recreated") return `A write was meant for an earlier ${target(incident)}, since re-created`;
    if (incident.persistent) return `The controller keeps writing to ${target(incident)}, and gets a 404`;
    return `The controller found ${target(incident)} already gone`;
  },
};
