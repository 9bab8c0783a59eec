import type { Variants } from "@/lib/ci/variants";
import type { AttemptsKept, AttemptsWanted } from "@/lib/model/attempts";
import type { Output, OutputTotals } from "@/lib/model/command";
import type { UnreachedContext } from "@/lib/model/inventory";
import type { Tracers } from "@/lib/model/tracing";
import type { ClusterLabel, LiveLines } from "@/lib/model/views";
import type { DatabaseLocation } from "@/lib/storage/open";
import type { ServerConfig } from "./config";

export interface CollectorSetup
  extends Pick<ServerConfig, "clusters" | "command" | "collectOnly" | "retention" | "teamRules"> {
  location: DatabaseLocation;
}

export interface OutputEnd extends OutputTotals {
  /** Some of the output was read, and then lost. */
  wasInterrupted: boolean;
  variants: Variants["byKey"];
}

/** What the web server can ask of the collector's thread. */
export interface CollectorCalls extends Tracers {
  readLogs(scope: string, namespace: string, workload: string, after: number | undefined): Promise<LiveLines>;
  readEvents(scope: string, after: number | undefined): Promise<LiveLines>;
  readAttempts(scope: string, wanted: AttemptsWanted): Promise<AttemptsKept | undefined>;
  loadDemo(): Promise<ClusterLabel>;
  readOutput(output: Output[]): Promise<void>;
  /** Resolves when all of the output is stored. */
  endOutput(): Promise<OutputEnd>;
  /** Resolves after the last commit. */
  stop(): Promise<void>;
}

/** What that thread tells the web server. Undefined says that the part is well again. */
export interface CollectorEvents {
  committed(): void;
  notice(text: string): void;
  unreached(part: string, context: UnreachedContext | undefined): void;
  problem(part: string, problem: string | undefined): void;
}
