import type { ClusterLabel, LiveLines } from "@/lib/model/views";
import type { DatabaseLocation } from "@/lib/storage/open";
import type { ServerConfig } from "./config";
import type { SentError } from "./thread-errors";

export interface CollectorSetup extends Pick<ServerConfig, "clusters" | "retention" | "teamRules"> {
  location: DatabaseLocation;
}

/** What the web server can ask of the collector's thread. */
export interface CollectorCalls {
  readLogs(scope: string, namespace: string, workload: string, after: number | undefined): Promise<LiveLines>;
  readEvents(scope: string, after: number | undefined): Promise<LiveLines>;
  loadDemo(): Promise<ClusterLabel>;
  /** Resolves after the last commit. */
  stop(): Promise<void>;
}

export interface CollectorCall {
  id: number;
  method: keyof CollectorCalls;
  args: unknown[];
}

export type CollectorMessage =
  | { type: "reply"; id: number; result?: unknown; error?: SentError }
  | { type: "committed" }
  | { type: "collecting"; name: string }
  | { type: "problem"; part: string; problem: string | undefined };
