import { FULL_ACCESS } from "@/lib/model/access";
import type { RunProgress, SourceFrame } from "@/lib/model/api/run";
import { isCommand, type Output } from "@/lib/model/command";
import type { IncidentRecord } from "@/lib/model/incident";
import type { IncidentDetail } from "@/lib/model/views";
import { readDetail } from "@/lib/queries/incident";
import type { IncidentIndex } from "@/lib/queries/incident-index";
import { type RatedIncident, rateIncidents } from "@/lib/queries/rated-incident";
import { type ViewerStore, visibleIncidents } from "@/lib/queries/viewer-store";
import { RunComparison } from "@/lib/run/comparison";
import { SourceFolder } from "@/lib/run/source/source-folder";
import { readFailures } from "@/lib/storage/failures";
import { readStarts } from "@/lib/storage/runs";
import type { Sql } from "@/lib/storage/schema";
import type { Collector } from "./collector";
import type { OutputEnd } from "./collector-protocol";
import type { CommandConfig } from "./config";

/** An object's event or condition repeats a failure without its stack, and may be the latest of it. */
const FAILURES_SEARCHED = 20;

/** The server's side of a command: where its output goes in, and what has come of it. */
export class CommandService {
  private readonly before: RatedIncident[];
  private readonly source: SourceFolder;
  private hasLostOutput = false;

  /** The index must not hold anything of this run yet. */
  constructor(
    private readonly config: CommandConfig,
    private readonly sql: Sql,
    private readonly index: IncidentIndex,
    private readonly collector: Collector,
  ) {
    this.before = rateIncidents(index.records, Date.now());
    this.source = new SourceFolder(config.folder, config.editor);
  }

  /** Resolves when more may come. The collector reports why it fails, if it does. */
  async read(output: Output[]): Promise<void> {
    await this.collector.call("readOutput", output).catch(() => {
      this.hasLostOutput = true;
    });
  }

  /** Resolves when all of the output can be seen. */
  async end(): Promise<OutputEnd> {
    const lost = { lines: 0, binaryLines: 0, skippedLines: 0, wasInterrupted: true, variants: new Map() };
    const end = await this.collector.call("endOutput").catch(() => lost);
    await this.index.refresh().catch(() => (this.hasLostOutput = true));
    return { ...end, wasInterrupted: end.wasInterrupted || this.hasLostOutput };
  }

  onChange(listener: () => void): () => void {
    return this.index.subscribe(listener);
  }

  async progress(): Promise<RunProgress> {
    const { comparison, incidents } = await this.compare();
    return comparison.progress(incidents);
  }

  /** What failed in this run, symptoms and noise too. */
  async failed(): Promise<IncidentDetail[]> {
    const { comparison, incidents } = await this.compare();
    const failed = incidents.filter((rated) => comparison.failedInRun(rated));
    return Promise.all(failed.map(({ record }) => readDetail(this.store(), record)));
  }

  /** Only the command's own lines may name a file. A pod's are of another build, and anyone's to write. */
  async sourceOf({ id }: Pick<IncidentRecord, "id">): Promise<SourceFrame[]> {
    const failures = await readFailures(this.sql, { incidentId: id, limit: FAILURES_SEARCHED });
    const texts = new Map(failures.filter(({ origin }) => isCommand(origin)).map(({ raw, time }) => [raw, time]));
    for (const [raw, time] of texts) {
      const frames = await this.source.framesIn(raw, time);
      if (frames.length > 0) return frames;
    }
    return [];
  }

  /** The store may also hold runs against other clusters, which nothing is collecting now. */
  private async compare(): Promise<{ comparison: RunComparison; incidents: RatedIncident[] }> {
    const { run } = this.config;
    const scope = [...this.index.scopes.values()].find(
      ({ type, seenAt }) => type === "cluster" && seenAt >= run.startedAt,
    );
    const starts = scope ? await readStarts(this.sql, scope.key, run) : [];
    const incidents = (await visibleIncidents(this.store())).filter(({ record }) => record.scope === scope?.key);
    return { comparison: new RunComparison(run, starts.at(-1), this.before), incidents };
  }

  private store(): ViewerStore {
    return { sql: this.sql, index: this.index, access: FULL_ACCESS, now: Date.now() };
  }
}
