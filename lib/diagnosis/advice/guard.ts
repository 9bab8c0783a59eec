/** The only source of commands that delete, strip a finalizer or break a lock. None comes without its protection. */
import type { IncidentRecord } from "@/lib/model/incident";
import type { Json } from "@/lib/model/json";
import { describeRef, type Ref } from "@/lib/model/ref";
import { safeguardFor, unprotectedFirst } from "../objects/deletion-policy";
import { isBuiltIn } from "../objects/ecosystem";
import { MAX_SUBJECTS, type Subject } from "../objects/subject";
import { sentences, unique } from "../prose";
import type { Draft } from "./draft";
import { annotate, get, onObject } from "./kubectl";
import { type Command, visibleJson } from "./shell";

type Destruction =
  | { action: "delete"; keepDependents?: boolean }
  | { action: "strip-finalizer"; finalizer: string; index: number }
  | { action: "clear-lease"; holder: string; renewTime: string }
  | { action: "disable-leasing" };

interface Demolition {
  subject: Subject;
  destruction: Destruction;
}

export const LEASING_POLICY = "cnrm.cloud.google.com/management-conflict-prevention-policy";

/** Deleting one of these takes data or other objects with it, and no saved copy brings them back. */
const IRREPLACEABLE = /^(namespace|persistentvolume(claim)?|customresourcedefinition|secret|node)s?$/i;

function jsonPatch(ref: Ref, operations: Json[]): Command | undefined {
  return onObject(["patch"], ref, ["--type=json", "-p", visibleJson(operations)]);
}

/** Patches test what was diagnosed, so the API server refuses them if the object has changed since. */
function destructiveStep({ subject: { ref }, destruction }: Demolition): Command | undefined {
  switch (destruction.action) {
    case "delete":
      return onObject(["delete"], ref, destruction.keepDependents ? ["--cascade=orphan"] : []);
    case "strip-finalizer": {
      const path = `/metadata/finalizers/${destruction.index}`;
      return jsonPatch(ref, [
        { op: "test", path, value: destruction.finalizer },
        { op: "remove", path },
      ]);
    }
    case "clear-lease":
      return jsonPatch(ref, [
        { op: "test", path: "/spec/holderIdentity", value: destruction.holder },
        { op: "test", path: "/spec/renewTime", value: destruction.renewTime },
        { op: "replace", path: "/spec/holderIdentity", value: "" },
      ]);
    case "disable-leasing":
      return annotate(ref, LEASING_POLICY, "none");
  }
}

function saveCopy(ref: Ref): Command | undefined {
  const command = get(ref, "-o", "json");
  const file = ["backup", ref.kind, ref.namespace, ref.name].filter(Boolean).join("-").toLowerCase();
  return command && { ...command, appendTo: `${file.replaceAll(":", "-").slice(0, 200)}.json` };
}

/** Without a namespace, kubectl would pick an object of the same name from the context's. */
function isCertain({ ref, guessed, notes }: Subject): boolean {
  return notes !== undefined || (!guessed && ref.namespace !== undefined);
}

function chainFor(demolition: Demolition, record: IncidentRecord): Command[] | undefined {
  const { subject, destruction } = demolition;
  const safeguard = safeguardFor(subject, record);
  if (!isCertain(subject)) return undefined;
  if (destruction.action === "delete") {
    // An unknown operator may answer a delete by destroying something that no step here could protect.
    if (!safeguard && !isBuiltIn(subject.ref)) return undefined;
    if (IRREPLACEABLE.test(subject.ref.kind ?? "")) return undefined;
  }
  // Once a claim has gone, its volume's reclaim policy usually erases the disk.
  if (destruction.action === "strip-finalizer" && subject.ref.kind === "PersistentVolumeClaim") return undefined;
  const chain = [...(safeguard?.steps ?? []), saveCopy(subject.ref), destructiveStep(demolition)];
  return chain.every((command) => command !== undefined) ? chain : undefined;
}

interface Advice extends Pick<Draft, "title" | "detail" | "snippet"> {
  /** What would be lost, as whole sentences. */
  loses: string;
}

/** A fix that destroys something. Each object gets one line, which ends at the first protective step that fails. */
export function destructive(record: IncidentRecord, { loses, ...advice }: Advice, demolitions: Demolition[]): Draft {
  const lines = demolitions.map((demolition) => chainFor(demolition, record)).filter((chain) => chain !== undefined);
  const subjects = unprotectedFirst(demolitions.map(({ subject }) => subject));
  const policies = subjects.flatMap((subject) => safeguardFor(subject, record)?.policy ?? []);
  const unprotected = demolitions.find((demolition) => !chainFor(demolition, record));
  const warning = sentences(loses, ...unique(policies).slice(0, 3));
  const detail = sentences(
    advice.detail,
    `What would be lost: ${warning}`,
    lines.length > 0 &&
      `The command first ${policies.length > 0 ? "sets and verifies the protection and " : ""}saves a copy of the object, and stops if that fails.`,
    unprotected && `No command is given for ${describeRef(unprotected.subject.ref)}, because it cannot be made safe.`,
  );
  const managedBy = demolitions[0]?.subject.notes?.managedBy;
  return { ...advice, detail, warning, risk: "destructive", audience: "operator", lines, managedBy };
}

const DESTROYS =
  /\b(delete|uninstall|destroy|force-unlock|finalizers?|finalize|holderIdentity|drain|rm)\b|--(force|prune)(?![\w-])/;

/**
 * A team's commands are opaque text, so one that looks destructive is marked as such whatever its rule says, and is
 * chained behind the protection of each failing object that has a deletion policy.
 */
export function guardTeamFix(draft: Draft, subjects: Subject[], record: IncidentRecord): Draft {
  const commands = draft.lines.filter((line) => typeof line === "string");
  if (draft.risk !== "destructive" && !commands.some((command) => DESTROYS.test(command))) return draft;
  const safeguards = unprotectedFirst(subjects).flatMap((subject) => {
    const safeguard = safeguardFor(subject, record);
    return safeguard ? [{ ...safeguard, steps: isCertain(subject) ? safeguard.steps : [undefined] }] : [];
  });
  const warning = sentences(
    "Whatever your team's commands delete or unlock; Retrace cannot tell what that is, so read them and save a copy first.",
    ...safeguards.slice(0, 3).map(({ policy }) => policy),
  );
  const guarded = {
    ...draft,
    risk: "destructive" as const,
    warning,
    detail: sentences(draft.detail, `What would be lost: ${warning}`),
  };
  const steps = safeguards.flatMap((safeguard) => safeguard.steps);
  if (steps.length === 0 || commands.length === 0) return guarded;
  if (steps.every((step) => step !== undefined) && record.resources.length <= MAX_SUBJECTS) {
    return {
      ...guarded,
      lines: [[...steps, ...commands.map((script) => ({ program: "sh" as const, args: ["-c", script] }))]],
    };
  }
  return { ...guarded, lines: [], snippet: commands.join("\n") };
}
