import type { SignInConfig } from "@/lib/auth/config";
import type { Selection } from "@/lib/collector/read-cluster";
import type { Run } from "@/lib/model/command";
import type { NotifyConfig } from "@/lib/notifications/config";
import type { TeamRule } from "@/lib/rules/classifier";
import type { Retention } from "@/lib/storage/retention";

/** The clusters to collect, as the flags name them. */
export interface ClusterConfig extends Selection {
  kubeconfig?: string;
  contexts: string[];
  clusterName?: string;
}

export interface CommandConfig {
  run: Run;
  /** Where its source is. */
  folder: string;
  /** An address that opens `{path}` at `{line}`. */
  editor: string;
}

export interface ServerConfig {
  host: string;
  port: number;
  dataDir: string;
  databaseUrl?: string;
  publicUrl?: string;
  signIn?: SignInConfig;
  notify?: NotifyConfig;
  retention: Retention;
  teamRules: TeamRule[];
  /** Absent where nothing is collected: for files, the demo and web replicas. */
  clusters?: ClusterConfig;
  /** A program on this machine whose output is collected. It is joined to the first of `clusters`, if that answers. */
  command?: CommandConfig;
  /** Nothing is served but the health check, since the database holds other clusters too. */
  collectOnly?: boolean;
}
