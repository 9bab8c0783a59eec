import { affected, culpritName } from "@/lib/rules/phrases";
import type { Cause } from "../cause";
import { advisor } from "./advice";

export const notReconciled = {
  id: "not-reconciled",
  title: "Nobody is reconciling",
  explanation:
    "An object was created or changed, and no controller has taken it up: its observedGeneration lags, it has no status where others of its kind do, or it is a claim that its provisioner has not answered. Nothing is logged, since the controller is stopped, is not the leader, or does not watch it.",
  notThis: "A controller that tries and fails has the cause of its error.",
  signs: {},
  describe: () => ({}),
  headline(incident) {
    const { culprit, facts } = incident;
    const verb = facts.variant === "provisioner" ? "provision" : "reconcile";
    if (culprit?.type === "Provisioner") return `Provisioner ${culprit.name} does not answer for ${affected(incident)}`;
    if (!culprit || culprit.type === "APIGroup")
      return `No controller${culprit ? ` of ${culprit.name}` : ""} takes up ${affected(incident)}`;
    return `${culprit.type} ${culpritName(incident)} does not ${verb} ${affected(incident)}`;
  },
  advisor,
  examples: [],
  observations: [
    "It is at generation 4, and its controller has reported on 3",
    "It has no status from a controller",
    "It was handed to the provisioner disk.example.com, which has not answered",
  ],
} as const satisfies Cause;
