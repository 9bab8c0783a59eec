import { healthOf } from "@/lib/ecosystems/health";
import { abridge } from "@/lib/kube/abridge";
import { conditionsOf } from "@/lib/kube/conditions";
import { timeAt } from "@/lib/kube/fields";
import { type KubeObject, ownerOf, refOf } from "@/lib/model/cluster";
import type { ObjectInfo } from "@/lib/model/inventory";
import { redact } from "@/lib/parsing/redact";
import { identityOf } from "./identity";

const MAX_MESSAGE_LENGTH = 500;

export function describeObject(object: KubeObject): ObjectInfo {
  const owner = ownerOf(object);
  const createdAt = timeAt(object, "metadata.creationTimestamp");
  const failing = healthOf(object).problems.filter(({ grace }) => Number.isFinite(grace));
  return {
    ref: refOf(object),
    uid: identityOf(object),
    ...(owner && { owner }),
    ...(createdAt !== undefined && { createdAt }),
    conditions: conditionsOf(object).map((condition) => {
      const { type, status, part, reason, message, lastTransitionTime } = condition;
      return {
        type,
        status,
        ...(reason && { reason }),
        ...(message && { message: abridge(redact(message), MAX_MESSAGE_LENGTH) }),
        ...(lastTransitionTime && { lastTransitionTime }),
        failing: failing.some((problem) => problem.type === type && problem.part === part),
      };
    }),
  };
}
