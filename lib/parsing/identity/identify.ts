import { LOG_HABITS } from "@/lib/ecosystems/logs";
import type { Entry } from "@/lib/model/entry";
import type { Ref } from "@/lib/model/ref";
import { objectFromApply } from "./applied-object";
import { type CoreController, coreControllerOf } from "./controller-manager";
import { objectFromAnyKey, objectFromBareKey } from "./guessed-keys";
import { objectFromKeys, objectOfKind, placeFromKeys, textAt } from "./keys";
import { knownKind } from "./kinds";
import { readLoggedEvent } from "./logged-events";
import { objectFromOpening, objectFromPair, objectFromRow } from "./loose-names";
import { makeRef } from "./names";
import { objectFromNotation } from "./notations";
import { fromApiPath, type Kind, objectFromProse } from "./prose";

/** The parts of an entry that tell who logged it and about what, and those that are filled in from them. */
export type Identified = Pick<Entry, "witness" | "level" | "message" | "error" | "continuation" | "fields" | "caller"> &
  Pick<Entry, "controller" | "object" | "objectGuessed" | "objectTerminating" | "attemptId" | "reason">;

interface Found {
  object?: Ref;
  guessed?: boolean;
}

/** Identity is said early. Beyond this are dumps and bodies, which name other things. */
const PROSE_LENGTH = 1500;
const ROOTS = [
  "controller-runtime",
  "manager",
  "controllers?",
  ...LOG_HABITS.flatMap(({ loggerRoot }) => loggerRoot ?? []),
];
const LOGGER_PARENTS = new RegExp(`^(?:(?:${ROOTS.join("|")})[./_])+`);
const ATTEMPT_KEYS = [
  "reconcileID",
  "reconcileId",
  "reconcile_id",
  ...LOG_HABITS.flatMap(({ keys }) => keys?.attempt ?? []),
];
const KIND_KEYS = ["reconciler kind", "controllerKind", ...LOG_HABITS.flatMap(({ keys }) => keys?.kind ?? [])];
const LIBRARY_LOGGER =
  /^(?:UnhandledError|klog|controller|controller-runtime|manager|setup|events|KubeAPIWarningLogger|root|main|cache|source|leaderelection)\b(?![-_])/;
/** These are about a whole kind, and the paths in them are those of source files. */
const ABOUT_NO_OBJECT = /[Ff]ailed to (?:list|watch) \*|watch of \*|^Waited for |^Throttling request/;

function controllerFromLogger(logger: string | undefined): string | undefined {
  const name = logger?.replace(LOGGER_PARENTS, "");
  return name && !LIBRARY_LOGGER.test(name) ? /^[\w-]{1,100}/.exec(name)?.[0] : undefined;
}

/** The kind that a controller is named after, such as `deployment` or `ingress-controller`. */
function kindOfController(controller: string = ""): Kind | undefined {
  for (const { kindOf } of LOG_HABITS) {
    const kind = kindOf?.(controller);
    if (kind) return kind;
  }
  return knownKind(controller.replace(/[-_]controller$/, ""));
}

function withKind(ref: Ref, kind: Kind | undefined): Ref {
  return ref.kind || !kind ? ref : makeRef(ref.name, ref.namespace, kind.kind, kind.group);
}

function objectFromText(entry: Identified, core: CoreController | undefined): Found {
  const { fields, message, error, continuation, controller } = entry;
  const said = message === "Unhandled Error" ? "" : `${message.slice(0, PROSE_LENGTH)}: `;
  const text = said + (error?.slice(0, PROSE_LENGTH) ?? "");
  if (ABOUT_NO_OBJECT.test(text)) return {};
  const span = textAt(fields, "span", "object.ref", "item", "resource")?.slice(0, PROSE_LENGTH);
  const written = objectFromNotation(span ? `object.ref=${span} ${text}` : text);
  if (written) return { object: written };
  const inProse =
    objectFromAnyKey(fields, controller) ??
    fromApiPath(textAt(fields, "selflink", "selfLink", "object")?.slice(0, PROSE_LENGTH) ?? "") ??
    objectFromRow(text) ??
    objectFromProse(text, core?.reconciles) ??
    (continuation ? objectFromProse(`${text.slice(0, 200)}\n${withoutFrames(continuation)}`) : undefined) ??
    objectFromPair(text);
  const object = objectFromApply(`${message}\n${error ?? ""}\n${continuation ?? ""}`, inProse) ?? inProse;
  const place = object?.namespace ? undefined : placeFromKeys(fields);
  if (place) return { object: place };
  // An event's message is about what went wrong for its object, and seldom names that object.
  if (!object && !core && entry.witness === "log") {
    return { object: objectFromBareKey(fields, controller) ?? objectFromOpening(text), guessed: true };
  }
  // kube-controller-manager always names its work queue's key first.
  return { object, guessed: !core?.reconciles || object?.kind !== core.reconciles.kind };
}

function findObject(
  entry: Identified,
  core: CoreController | undefined,
  logger: string | undefined,
  raw: string,
): Found {
  // Kubebuilder's scaffold names the logger after the kind.
  const scaffolded = logger && /\bcontrollers?[./]([A-Z]\w{1,62})/.exec(logger)?.[1];
  const keyed = (scaffolded ? objectOfKind(entry.fields, scaffolded) : undefined) ?? objectFromKeys(entry.fields, raw);
  if (!keyed) return objectFromText(entry, core);
  if (keyed.kind) return { object: keyed };
  return {
    object: withKind(
      keyed,
      core?.reconciles ?? (scaffolded ? { kind: scaffolded } : kindOfController(entry.controller)),
    ),
  };
}

function withoutFrames(continuation: string): string {
  const lines = continuation
    .split("\n")
    .filter((line) => !/^\s*(?:at |File |\S+$)|\.go:\d|0x[0-9a-f]/.test(line.slice(0, 300)));
  return lines.join("\n").slice(0, PROSE_LENGTH);
}

/** Fills in who logged the entry, about which object, in which attempt. What the grammar found is kept. */
export function identify(entry: Identified, logger: string | undefined, raw: string): void {
  const { fields } = entry;
  const named = textAt(fields, "controller", "controllerName");
  const core = named ? undefined : coreControllerOf(entry.caller, logger);
  entry.attemptId = textAt(fields, ...ATTEMPT_KEYS);
  entry.controller ??=
    named ??
    core?.name ??
    controllerFromLogger(logger) ??
    textAt(fields, ...KIND_KEYS)
      ?.split(".")
      .at(-1)
      ?.toLowerCase() ??
    textAt(fields, "component");
  readLoggedEvent(entry);
  if (!entry.object) {
    const { object, guessed } = findObject(entry, core, logger, raw);
    entry.object = object;
    if (object && guessed) entry.objectGuessed = true;
  }
  // An unset time is printed too, as `<nil>` or as the year 1.
  if (/^[12]/.test(textAt(fields, "deletion-timestamp", "deletionTimestamp", "deletion_timestamp") ?? ""))
    entry.objectTerminating = true;
}
