import { caution } from "../advice/draft";
import { lookAround, otherSide } from "../advice/inspect";
import type { Advisor } from "../advisor";
import { sentences } from "../prose";

const WHAT_ELSE_DENIES = new Map([
  ["aws", "An explicit deny, a permissions boundary or a service control policy outranks any allow."],
  [
    "google",
    "Check too that the API is enabled in the project, and that no organization policy or service perimeter refuses it.",
  ],
  ["azure", "A new role assignment can take several minutes to apply."],
  ["vault", "For a KV version 2 engine, the policy's path includes data/."],
]);

function awsStatement(action: string, error: string): string | undefined {
  const resource = /on resource:? "?(arn:[\w:/.+=,@-]+)/.exec(error)?.[1];
  if (!resource || !/^[\w-]+:\w+$/.test(action)) return undefined;
  return JSON.stringify({ Effect: "Allow", Action: action, Resource: resource.replace(/[.,]$/, "") }, null, 2);
}

export const externalDenied: Advisor = {
  isFixedUnseen: () => true,

  advise(found) {
    const { record } = found;
    const {
      action,
      provider = "",
      principal = record.culprit?.type === "CloudIdentity" ? record.culprit.name : undefined,
    } = record.facts;
    return [
      caution({
        title: `Grant ${action ?? "the refused action"} to ${principal ?? "the controller's identity"}`,
        detail: sentences(
          `The change is made at ${otherSide(record, "the outside service")}, and Kubernetes RBAC has no part in it. Make sure that this is the identity that the controller should use, then grant this action on this resource alone, with no wildcard.`,
          WHAT_ELSE_DENIES.get(provider),
        ),
        snippet: provider === "aws" && action ? awsStatement(action, record.chain.join(": ")) : undefined,
        commands: lookAround(found),
      }),
    ];
  },
};
