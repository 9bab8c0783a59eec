/** A recording is what a collector was given, one JSON step a line, so that replaying it runs the real pipeline. */
import { Dump } from "@/lib/dump/dump";
import type { Batch } from "@/lib/model/batch";
import type { KubeObject } from "@/lib/model/cluster";
import type { Diagnosis } from "@/lib/model/diagnosis";
import type { Entry, Origin, TimedLine } from "@/lib/model/entry";
import type { IncidentRecord, Scope } from "@/lib/model/incident";
import type { Intake, LogFeed } from "@/lib/model/intake";
import type { ControllerInfo, ObjectInfo, Source } from "@/lib/model/inventory";
import type { Mark } from "@/lib/model/mark";
import { type Ref, sameObject } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import type { ObjectWrite } from "@/lib/model/write";
import { redact, redactEntry } from "@/lib/parsing/redact";
import type { Classifier } from "@/lib/rules/classifier";
import { ClusterIntake } from "./cluster-intake";

export const RECORDING_SCOPE: Scope = { key: "demo", name: "demo (recording)", type: "recording", context: "lab" };

type Step =
  | { lines: TimedLine[]; stream: string; origin: Origin }
  | { entry: Entry }
  | { mark: Mark }
  | { write: ObjectWrite }
  | { source: Source }
  | { controller: ControllerInfo }
  | { object: ObjectInfo }
  /** Ids and resource keys differ on replay, so the incident and its resources are named by what does not. */
  | { diagnosis: Diagnosis; fingerprint: string; refs: Ref[] }
  /** Every object of one kind, as the cluster had them when the recording ended. */
  | { list: { apiVersion: string; kind: string; items: KubeObject[] } };

export interface Recorder {
  intake: Intake;
  diagnosed(record: IncidentRecord, diagnosis: Diagnosis): void;
}

/** Passes everything on to `intake`, and writes it down, redacted. */
export function createRecorder(intake: Intake, write: (line: string) => void): Recorder {
  const note = (step: Step): void => write(`${JSON.stringify({ at: Date.now(), ...step })}\n`);
  const noting =
    <T>(toStep: (value: T) => Step, forward: (value: T) => void) =>
    (value: T): void => {
      note(toStep(value));
      forward.call(intake, value);
    };
  return {
    diagnosed: ({ fingerprint, resources }, diagnosis) =>
      note({ diagnosis, fingerprint, refs: resources.map(({ ref }) => ref) }),
    intake: {
      get saturated() {
        return intake.saturated;
      },
      openLog(stream, origin) {
        const feed = intake.openLog(stream, origin);
        return {
          ...feed,
          push(lines, position) {
            if (lines.length > 0)
              note({ stream, origin, lines: lines.map((line) => ({ ...line, text: redact(line.text) })) });
            feed.push(lines, position);
          },
        };
      },
      observe: noting((entry) => ({ entry: redactEntry(entry) }), intake.observe),
      mark: noting((mark) => ({ mark }), intake.mark),
      reportSource: noting((source) => ({ source }), intake.reportSource),
      reportController: noting((controller) => ({ controller }), intake.reportController),
      reportObject: noting((object) => ({ object }), intake.reportObject),
      noteWrite: noting(
        (write) => ({ write }),
        (write: ObjectWrite) => intake.noteWrite?.(write),
      ),
      removeSource: (id) => intake.removeSource(id),
      removeController: (namespace, name) => intake.removeController(namespace, name),
    },
  };
}

interface Replayed {
  intake: ClusterIntake;
  batch: Batch;
  /** The cluster's objects at `endedAt`. */
  dump: Dump;
  endedAt: Millis;
}

/** Runs a recording through a new intake, whose clock is the recording's. */
export function replay(recording: string, classifier: Classifier): Replayed {
  const steps = recording.split("\n").flatMap((line) => (line ? [JSON.parse(line) as Step & { at: Millis }] : []));
  let now = steps[0]?.at ?? 0;
  const intake = new ClusterIntake({ scope: RECORDING_SCOPE, classifier, now: () => now });
  const { ledger } = intake;
  const feeds = new Map<string, LogFeed>();
  const batches: Batch[] = [];
  const dump = new Dump(steps.at(-1)?.at ?? now);

  for (const step of steps) {
    now = step.at;
    intake.tick();
    if ("lines" in step) {
      const feed = feeds.get(step.stream) ?? intake.openLog(step.stream, step.origin);
      feeds.set(step.stream, feed);
      feed.push(step.lines, () => null);
    } else if ("diagnosis" in step) {
      // Each batch notes recoveries and regressions as they stood then.
      batches.push(ledger.takeBatch());
      const record = ledger.records().find(({ fingerprint }) => fingerprint === step.fingerprint);
      if (record) ledger.applyDiagnosis(record.id, rekeyed(step.diagnosis, step.refs, record));
    } else if ("list" in step) {
      for (const item of step.list.items) dump.add(item, { text: JSON.stringify(item), parse: JSON.parse });
      dump.addListing({ ...step.list, namespaces: [] });
    } else if ("entry" in step) intake.observe(step.entry);
    else if ("mark" in step) intake.mark(step.mark);
    else if ("write" in step) intake.noteWrite(step.write);
    else if ("source" in step) intake.reportSource(step.source);
    else if ("controller" in step) intake.reportController(step.controller);
    else intake.reportObject(step.object);
  }

  intake.finish();
  for (const record of ledger.records()) {
    record.asOf = now;
    record.storedAt = undefined;
    ledger.touch(record, record.resources);
  }
  return { intake, batch: merged([...batches, ledger.takeBatch()]), dump, endedAt: now };
}

function rekeyed(diagnosis: Diagnosis, refs: Ref[], record: IncidentRecord): Diagnosis {
  const resources = diagnosis.resources.flatMap((resource) => {
    const ref = refs[resource.key];
    const key = ref && record.resources.find((own) => sameObject(own.ref, ref))?.key;
    return key === undefined ? [] : [{ ...resource, key }];
  });
  return { ...diagnosis, resources };
}

/** The last batch holds every incident whole. */
function merged(batches: Batch[]): Batch {
  const latest = <T>(entries: [string, T][]): [string, T][] => [...new Map(entries)];
  return {
    incidents: batches.at(-1)?.incidents ?? [],
    removedIncidents: [],
    aliases: latest(batches.flatMap(({ aliases }) => aliases)),
    failures: batches.flatMap(({ failures }) => failures),
    marks: batches.flatMap(({ marks }) => marks),
    objects: batches.flatMap(({ objects }) => objects),
    sources: latest(batches.flatMap(({ sources }) => sources)),
    controllers: latest(batches.flatMap(({ controllers }) => controllers)),
    cursors: [],
  };
}
