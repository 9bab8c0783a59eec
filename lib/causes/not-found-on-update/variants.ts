import { findKind } from "@/lib/kube/kinds";
import { kindFor } from "@/lib/rules/facts/kinds";
import { absentTarget, isObject, targetOf } from "@/lib/rules/facts/target";
import { target } from "@/lib/rules/phrases";
import { only, type SignTest } from "@/lib/rules/rule";
import type { Variant } from "../cause";

/** Built-in kinds always have the subresource. */
const writesStatus: SignTest = (errorText, span) => {
  const before = errorText.lower.slice(0, span.start);
  if (
    !/(?:updat|patch|writ|sav|set|persist)\w* (?:[\w'/-]+ ){0,3}status|status (?:update|patch)|(?:update|patch)status|\/status\b/.test(
      before,
    )
  )
    return false;
  const called = targetOf(errorText);
  return called
    ? !findKind(kindFor(called.type), "builtIn") && called.group?.includes(".") === true
    : !errorText.provider && !findKind(errorText.object?.kind ?? "", "builtIn");
};

/** The Python client's error names no call, but its traceback has the generated method. */
const UPDATING_METHOD = /kubernetes\w*\/client\/api\/\w+\.py", line \d+, in (?:patch|replace)_/;

const updatesAnother: SignTest = (errorText) => {
  const called = UPDATING_METHOD.test(errorText.stack) ? absentTarget(errorText) : undefined;
  return called !== undefined && errorText.object !== undefined && !isObject(called, errorText.object);
};

export const variants: Variant[] = [
  {
    name: "another-object",
    title: "The controller updates an object that does not exist",
    explanation:
      "While it worked on one object, the controller patched or replaced another, and neither call creates anything. That one was deleted, or the code never creates it.",
    signs: { stated: only(updatesAnother, /[\w.]["'] not found/) },
    describe: () => ({ disposition: "failure", facts: { verb: "update" } }),
    headline: (incident) => `The controller updates ${target(incident)}, which does not exist`,
    examples: [
      {
        text: 'configmaps "blog-index" not found',
        object: { namespace: "shop", name: "blog" },
        continuation:
          'Traceback (most recent call last):\n  File "/venv/kubernetes/client/api/core_v1_api.py", line 9, in patch_namespaced_config_map',
      },
    ],
  },
  {
    name: "no-status",
    title: "The kind has no status subresource",
    explanation:
      "A status is written at the path /status, which exists only if the CustomResourceDefinition enables it. For an object that was deleted the server names the object; here it knows no such path.",
    when: (errorText, span) =>
      writesStatus(errorText, span) &&
      /could not find the requested resource|404 page not found/.test(errorText.lower) &&
      !/internal ?(?:server )?error/.test(errorText.lower),
    describe: () => ({ disposition: "failure" }),
    headline: (incident) =>
      `The status of ${target(incident)} cannot be written, as if its kind had no status subresource`,
    examples: [
      "updating status: the server could not find the requested resource (put sites.web.example.io blog)",
      "Failure executing: PUT at: https://10.96.0.1/apis/web.example.io/v1/namespaces/shop/sites/blog/status. Message: the server could not find the requested resource",
    ],
  },
  {
    name: "status",
    title: "The object was not found when its status was written",
    explanation:
      "Once, the object was deleted while the controller worked on it. If it lasts and the object exists, its CustomResourceDefinition does not enable the status subresource.",
    when: (errorText, span) =>
      writesStatus(errorText, span) && !/uid in|internal ?(?:server )?error/.test(errorText.lower),
    headline: (incident) =>
      incident.persistent
        ? `Every write to the status of ${target(incident)} gets a 404`
        : `The controller found ${target(incident)} already gone`,
    examples: ['failed to update status: sites.web.example.io "blog" not found'],
  },
];
