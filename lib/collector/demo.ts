import { createClassifier } from "@/lib/causes/classifier";
import { readerOf } from "@/lib/dump/reader";
import type { Batch } from "@/lib/model/batch";
import type { Tracer } from "@/lib/model/tracing";
import type { LiveView } from "@/lib/pipeline/live-view";
import { RECORDING_SCOPE, replay } from "@/lib/pipeline/recording";
import { createTracer } from "./tracer";

/** What a cluster's collector would hold at the end of a recording. Its traces read the objects of that moment. */
export function playDemo(recording: string): { batch: Batch; live: LiveView; tracer: Tracer } {
  const classifier = createClassifier();
  const { intake, batch, dump, endedAt } = replay(recording, classifier);
  const tracer = createTracer({
    scope: RECORDING_SCOPE,
    reader: { ...readerOf(dump), context: RECORDING_SCOPE.context },
    classifier,
    namespaces: [],
    records: () => intake.ledger.records(),
    now: () => endedAt,
  });
  return { batch, live: intake.live, tracer };
}
