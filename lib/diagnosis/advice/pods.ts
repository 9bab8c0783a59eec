/** Advice for pods that exist and cannot start. */
import type { Case } from "../advisor";
import { ownedRef } from "../objects/subject";
import { type Draft, safe } from "./draft";
import { namesOf } from "./inspect";
import { describe, describeNodes, rollout, show } from "./kubectl";

export function supplyImage({ record, subjects }: Case): Draft[] {
  const image = record.facts.image ?? "the image";
  const neverPulled = /pull policy of Never/.test(record.summary);
  return [
    safe({
      title: `Correct the image in ${namesOf(subjects, "the pod's template")}`,
      detail: `Compare ${image} with what was built: its registry, name and tag. If this began with a rollout, the revision before has an image that worked.`,
      commands: [describe(subjects[0]?.ref), rollout("history", subjects[0]?.owner)],
      managedBy: subjects[0]?.notes?.managedBy,
    }),
    safe({
      title: neverPulled ? "Or load the image on the node" : "Or push the image",
      detail: neverPulled
        ? "With imagePullPolicy: Never, the kubelet uses only images that are already there."
        : "The kubelet tries again within five minutes. A private image also needs imagePullSecrets.",
    }),
  ];
}

export function makeRoomOnNodes({ subjects }: Case): Draft[] {
  return [
    safe({
      title: `Lower the requests of ${namesOf(subjects, "the pod")}, if it needs less`,
      detail:
        "A pod must fit on one node. Compare its requests with each node's Allocatable, less its Allocated resources.",
      commands: [show(ownedRef(subjects[0])), describeNodes()],
      managedBy: subjects[0]?.notes?.managedBy,
    }),
    safe({
      title: "Or add a node that it fits on",
      detail:
        "The pod is placed as soon as there is room. If an autoscaler should have added a node, the pod's events say why it did not.",
      commands: [describe(subjects[0]?.ref)],
    }),
  ];
}
