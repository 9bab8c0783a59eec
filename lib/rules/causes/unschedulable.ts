import { blameWorkload } from "../facts/pods";
import { culpritName, quoted } from "../phrases";
import { mentions, only, type Rule } from "../rule";

export const unschedulable: Rule = {
  id: "unschedulable",
  title: "No node will take the pod",
  explanation:
    "The scheduler ruled out every node, and says how many for each reason: a selector or an affinity that does not match, a taint that the pod does not tolerate, or a port or a volume that ties it elsewhere. The pod stays Pending until it or a node changes.",
  notThis: "Nodes that are only too full are quota-exceeded, and a claim that is not bound is dependency-missing.",
  signs: {
    general: only(mentions(/nodes are available(?!.*insufficient )/), /node\(s\) (didn't|had|were) [^,]{1,200}/),
  },
  describe: ({ object }) => ({ culprit: blameWorkload(object) }),
  headline: (incident) => `No node will take ${culpritName(incident) || "a pod"}: ${quoted(incident)}`,
  examples: [
    {
      text: "0/4 nodes are available: 1 node(s) had untolerated taint(s), 3 node(s) didn't match Pod's node affinity/selector.",
      object: { kind: "Pod", namespace: "shop", name: "db-0" },
      culprit: { type: "Workload", namespace: "shop", name: "db" },
      disposition: "transient",
    },
  ],
};
