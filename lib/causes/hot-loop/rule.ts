import { affected, controller } from "@/lib/rules/phrases";
import type { Rule } from "@/lib/rules/rule";

export const rule: Rule = {
  title: "An object is reconciled without pause",
  explanation:
    "A reconcile keeps causing the next one. Usually it writes something that differs every time, such as a timestamp in the status, and its own watch then queues the object again. No error need appear, but it wastes the controller's workers and loads the API server.",
  notThis: "Backoff, polling, a heartbeat and a status that makes progress are no loop.",
  // It shows in the pace of attempts and writes, and in no error's words.
  signs: {},
  describe: () => ({}),
  headline(incident) {
    const { variant, manager, field = "it" } = incident.facts;
    if (variant !== "rewrite") return `${controller(incident)} reconciles ${affected(incident)} in a hot loop`;
    return `${manager ?? controller(incident)} keeps ${affected(incident)} in a hot loop by rewriting ${field}`;
  },
};
