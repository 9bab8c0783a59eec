import { loadTargets } from "@/lib/cluster/kubeconfig";
import { UserError } from "@/lib/model/errors";
import { configFrom, runDashboard } from "./dashboard";
import type { DashboardFlags, KubeconfigFlags } from "./flags";

interface ServeFlags extends DashboardFlags, KubeconfigFlags {
  context?: string[];
  namespace?: string[];
  selector?: string;
  databaseUrl?: string;
  publicUrl?: string;
  collect: boolean;
}

export async function serve(flags: ServeFlags, [unexpected]: string[]): Promise<void> {
  if (unexpected !== undefined) {
    throw new UserError(
      `"${unexpected}" is not a command; \`retrace --help\` lists them, and \`retrace open FILE\` shows a file.`,
    );
  }
  const { kubeconfig, context: contexts = [], namespace: namespaces = [], selector, databaseUrl, publicUrl } = flags;
  // A bad --kubeconfig or --context stops here. The collector loads them again for itself.
  loadTargets({ kubeconfig, contexts });
  const clusters = flags.collect ? { kubeconfig, contexts, namespaces, selector, lookBack: flags.since } : undefined;
  await runDashboard({ ...(await configFrom(flags)), databaseUrl, publicUrl, clusters }, flags.open);
}
