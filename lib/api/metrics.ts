import { Gauge, Registry } from "prom-client";
import { STATUSES } from "@/lib/model/incident";
import { SIGHTS, SOURCE_STATES } from "@/lib/model/inventory";
import { SECOND } from "@/lib/model/time";
import { VERSION } from "@/lib/model/version";
import type { SourceView } from "@/lib/model/views";
import { readSight } from "@/lib/queries/sources";
import { type ViewerStore, visibleIncidents } from "@/lib/queries/viewer-store";

export const METRICS_TYPE: string = Registry.PROMETHEUS_CONTENT_TYPE;

type NewGauge = (name: string, help: string, ...labelNames: string[]) => Gauge;

/** Labels are clusters, causes and enumerations, and never text from a log, so the number of series is bounded. */
export async function renderMetrics(viewerStore: ViewerStore, problems: string[]): Promise<string> {
  // One for each scrape, since it counts what one viewer may see.
  const registry = new Registry();
  const gauge: NewGauge = (name, help, ...labelNames) => new Gauge({ name, help, labelNames, registers: [registry] });
  gauge("retrace_build_info", "The version of Retrace.", "version").set({ version: VERSION }, 1);
  gauge("retrace_problems", "Faults of Retrace itself, such as a full disk or a receiver that is down.").set(
    problems.length,
  );
  await countIncidents(viewerStore, gauge);
  // With the database down, the gauges above are what matters.
  await countSources(viewerStore, gauge).catch(() => {});
  return registry.metrics();
}

async function countIncidents(viewerStore: ViewerStore, gauge: NewGauge): Promise<void> {
  const byState = ["cluster", "cause", "severity", "status"];
  const incidents = gauge("retrace_incidents", "Stored incidents.", ...byState);
  const muted = gauge("retrace_muted_incidents", "Those of the stored incidents that are muted.", ...byState);
  const failures = gauge(
    "retrace_failures",
    "Failed attempts in stored incidents. It falls when they expire.",
    "cluster",
    "cause",
  );
  for (const { record, severity, status, count, mute } of await visibleIncidents(viewerStore)) {
    const scope = viewerStore.index.scopes.get(record.scope);
    const labels = {
      cluster: scope?.type === "files" ? scope.key : (scope?.name ?? record.scope),
      cause: record.cause,
    };
    failures.inc(labels, count);
    // A series that falls to zero is easier to alert on and to draw than one that vanishes.
    for (const each of STATUSES) {
      incidents.inc({ ...labels, severity, status: each }, each === status ? 1 : 0);
      muted.inc({ ...labels, severity, status: each }, each === status && mute ? 1 : 0);
    }
  }
}

async function countSources(viewerStore: ViewerStore, gauge: NewGauge): Promise<void> {
  const clusters = await readSight(viewerStore);
  const up = gauge("retrace_cluster_up", "Whether the cluster is being read.", "cluster");
  const sights = gauge("retrace_cluster_sight", "1 for the state of sight that the cluster is in.", "cluster", "sight");
  const states = gauge("retrace_sources", "Log streams and watches, by state.", "cluster", "state");
  const lag = gauge("retrace_stream_lag_seconds", "How far behind the slowest log stream is.", "cluster");
  const gaps = gauge("retrace_stream_gaps", "Recent gaps in log streams and watches.", "cluster");
  const gapTime = gauge("retrace_stream_gap_seconds", "The total length of those gaps.", "cluster");
  for (const { cluster: status, sources: own } of clusters) {
    const { name: cluster, type, state, sight } = status;
    if (type !== "cluster") continue;
    const ownGaps = own.flatMap((source) => source.gaps);
    up.inc({ cluster }, state === "streaming" ? 1 : 0);
    for (const each of SIGHTS) sights.inc({ cluster, sight: each }, each === sight ? 1 : 0);
    for (const each of SOURCE_STATES)
      states.inc({ cluster, state: each }, own.filter((source) => source.state === each).length);
    lag.inc({ cluster }, Math.max(0, ...own.map((source) => lagOf(source, viewerStore.now))));
    gaps.inc({ cluster }, ownGaps.length);
    gapTime.inc(
      { cluster },
      ownGaps.reduce((sum, { from, to }) => sum + Date.parse(to) - Date.parse(from), 0) / SECOND,
    );
  }
}

/** A silent controller is not behind, but one whose stream has broken may be, by all the time since its last line. */
function lagOf({ state, sight, lagSeconds = 0, lastLineAt }: SourceView, now: number): number {
  if (state === "retrying" && sight !== "reading" && lastLineAt) return (now - Date.parse(lastLineAt)) / SECOND;
  return state === "streaming" ? lagSeconds : 0;
}
