import type { Entry } from "@/lib/model/entry";
import { type CoreController, coreControllerOf } from "./controller-manager";
import { objectFromAnyKey, objectFromKeys, textAt } from "./keys";
import { readLoggedEvent } from "./logged-events";
import { objectFromNotation } from "./notations";
import { objectFromProse } from "./prose";

/** Identity is said early. Beyond this are dumps and bodies, which name other things. */
const PROSE_LENGTH = 1500;
const LOGGER_PARENTS = /^(?:(?:controller-runtime|manager|controllers?|cert-manager)[./_])+/;
const LIBRARY_LOGGER =
  /^(?:UnhandledError|klog|controller|controller-runtime|manager|setup|events|KubeAPIWarningLogger|root|main|cache|source|leaderelection)\b(?![-_])/;
/** These are about a whole kind, and the paths in them are those of source files. */
const ABOUT_NO_OBJECT = /[Ff]ailed to (?:list|watch) \*|watch of \*|^Waited for |^Throttling request/;

function controllerFromLogger(logger: string | undefined): string | undefined {
  const name = logger?.replace(LOGGER_PARENTS, "");
  return name && !LIBRARY_LOGGER.test(name) ? /^[\w-]{1,100}/.exec(name)?.[0] : undefined;
}

function findObject(entry: Entry, core: CoreController | undefined, logger: string | undefined): void {
  const { fields, message, error, continuation } = entry;
  const keyed = objectFromKeys(fields, entry.raw);
  // Kubebuilder's scaffold names the logger after the kind.
  const kind = core?.reconciles ?? { kind: /\bcontrollers?\.([A-Z]\w+)/.exec(logger ?? "")?.[1], group: undefined };
  if (keyed) {
    entry.object =
      keyed.kind || !kind.kind ? keyed : { ...keyed, kind: kind.kind, ...(kind.group && { group: kind.group }) };
    return;
  }
  const text = `${message.slice(0, PROSE_LENGTH)}: ${error?.slice(0, PROSE_LENGTH) ?? ""}`;
  if (ABOUT_NO_OBJECT.test(text)) return;
  entry.object = objectFromNotation(
    `${textAt(fields, "span", "object.ref") ? `object.ref=${textAt(fields, "span", "object.ref")}` : ""} ${text}`,
  );
  if (entry.object) return;
  entry.object =
    objectFromAnyKey(fields) ??
    objectFromProse(message === "Unhandled Error" ? text.slice(message.length + 2) : text, core?.reconciles) ??
    (continuation ? objectFromProse(withoutFrames(continuation)) : undefined);
  // kube-controller-manager always names its work queue's key first.
  if (entry.object && !(core?.reconciles && entry.object.kind === core.reconciles.kind)) entry.objectGuessed = true;
}

function withoutFrames(continuation: string): string {
  const lines = continuation
    .split("\n")
    .filter((line) => !/^\s*(?:at |File |\S+$)|\.go:\d|0x[0-9a-f]/.test(line.slice(0, 300)));
  return lines.join("\n").slice(0, PROSE_LENGTH);
}

/** Fills in who logged the entry, about which object, in which attempt. What the grammar found is kept. */
export function identify(entry: Entry, logger: string | undefined): void {
  const { fields } = entry;
  const named = textAt(fields, "controller", "controllerName", "knative.dev/controller");
  const core = named ? undefined : coreControllerOf(entry.caller, logger);
  readLoggedEvent(entry);
  if (!entry.object) findObject(entry, core, logger);
  entry.attemptId = textAt(fields, "reconcileID", "reconcileId", "reconcile_id", "knative.dev/traceid");
  entry.controller ??=
    named ??
    core?.name ??
    controllerFromLogger(logger) ??
    textAt(fields, "reconciler kind", "controllerKind")?.toLowerCase() ??
    textAt(fields, "component") ??
    entry.origin?.workload;
}
