import { STATUSES } from "@/lib/model/incident";
import { SIGHTS, SOURCE_STATES } from "@/lib/model/inventory";
import { SECOND } from "@/lib/model/time";
import { VERSION } from "@/lib/model/version";
import type { SourceView } from "@/lib/model/views";
import { readSight } from "@/lib/queries/sources";
import { type ViewerStore, visibleIncidents } from "@/lib/queries/viewer-store";
import { Gauge } from "./gauge";

export const METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8";

/** Labels are clusters, causes and enumerations, and never text from a log, so the number of series is bounded. */
export async function renderMetrics(viewerStore: ViewerStore, problems: string[]): Promise<string> {
  const gauges = [
    new Gauge("retrace_build_info", "The version of Retrace.").add({ version: VERSION }, 1),
    new Gauge("retrace_problems", "Faults of Retrace itself, such as a full disk or a receiver that is down.").add(
      {},
      problems.length,
    ),
    ...(await incidentGauges(viewerStore)),
    // With the database down, the gauges above are what matters.
    ...(await sourceGauges(viewerStore).catch(() => [])),
  ];
  return gauges.join("");
}

async function incidentGauges(viewerStore: ViewerStore): Promise<Gauge[]> {
  const incidents = new Gauge("retrace_incidents", "Stored incidents.");
  const muted = new Gauge("retrace_muted_incidents", "Those of the stored incidents that are muted.");
  const failures = new Gauge("retrace_failures", "Failed attempts in stored incidents. It falls when they expire.");
  for (const { record, severity, status, count, mute } of await visibleIncidents(viewerStore)) {
    const scope = viewerStore.index.scopes.get(record.scope);
    const labels = {
      cluster: scope?.type === "files" ? scope.key : (scope?.name ?? record.scope),
      cause: record.cause,
    };
    failures.add(labels, count);
    // A series that falls to zero is easier to alert on and to draw than one that vanishes.
    for (const each of STATUSES) {
      incidents.add({ ...labels, severity, status: each }, each === status ? 1 : 0);
      muted.add({ ...labels, severity, status: each }, each === status && mute ? 1 : 0);
    }
  }
  return [incidents, muted, failures];
}

async function sourceGauges(viewerStore: ViewerStore): Promise<Gauge[]> {
  const up = new Gauge("retrace_cluster_up", "Whether the cluster is being read.");
  const sights = new Gauge("retrace_cluster_sight", "1 for the state of sight that the cluster is in.");
  const states = new Gauge("retrace_sources", "Log streams and watches, by state.");
  const lag = new Gauge("retrace_stream_lag_seconds", "How far behind the slowest log stream is.");
  const gaps = new Gauge("retrace_stream_gaps", "Recent gaps in log streams and watches.");
  const gapTime = new Gauge("retrace_stream_gap_seconds", "The total length of those gaps.");
  for (const { cluster: status, sources: own } of await readSight(viewerStore)) {
    const { name: cluster, type, state, sight } = status;
    if (type !== "cluster") continue;
    const ownGaps = own.flatMap((source) => source.gaps);
    up.add({ cluster }, state === "streaming" ? 1 : 0);
    for (const each of SIGHTS) sights.add({ cluster, sight: each }, each === sight ? 1 : 0);
    for (const each of SOURCE_STATES)
      states.add({ cluster, state: each }, own.filter((source) => source.state === each).length);
    lag.add({ cluster }, Math.max(0, ...own.map((source) => lagOf(source, viewerStore.now))));
    gaps.add({ cluster }, ownGaps.length);
    gapTime.add(
      { cluster },
      ownGaps.reduce((sum, { from, to }) => sum + Date.parse(to) - Date.parse(from), 0) / SECOND,
    );
  }
  return [up, sights, states, lag, gaps, gapTime];
}

/** A silent controller is not behind, but one whose stream has broken may be, by all the time since its last line. */
function lagOf({ state, sight, lagSeconds = 0, lastLineAt }: SourceView, now: number): number {
  if (state === "retrying" && sight !== "reading" && lastLineAt) return (now - Date.parse(lastLineAt)) / SECOND;
  return state === "streaming" ? lagSeconds : 0;
}
