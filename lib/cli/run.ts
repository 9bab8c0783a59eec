import { once } from "node:events";
import { join } from "node:path";
import { readBaseline } from "@/lib/ci/baseline";
import { loadTargets } from "@/lib/cluster/kubeconfig";
import { UserError } from "@/lib/model/errors";
import { formatDuration, SECOND } from "@/lib/model/time";
import { type RunningCommand, StartError, startCommand } from "@/lib/run/command";
import { describeRun } from "@/lib/run/describe-run";
import type { CommandService } from "@/lib/server/command-service";
import type { ClusterConfig } from "@/lib/server/config";
import { PACKAGE_ROOT } from "@/lib/server/package-root";
import { startServer } from "@/lib/server/server";
import { configFrom, openBrowser, projectSubfolder, stopServer } from "./dashboard";
import type { DashboardFlags, EditorFlags, GateFlags, KubeconfigFlags } from "./flags";
import { gate } from "./run-gate";
import { announce, printSummary, say } from "./run-notices";

interface RunFlags extends DashboardFlags, KubeconfigFlags, GateFlags, EditorFlags {
  context?: string;
  namespace?: string[];
  selector?: string;
  cluster: boolean;
  keepOpen?: boolean;
}

const STOPPING = ["SIGINT", "SIGTERM"] as const;
/** However often they come: HUP has many programs reload, and QUIT has a JVM print its threads. */
const PASSED_ON = ["SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGCONT"] as const;
/** Not the second: a wrapper such as npx repeats the terminal's. */
const KILL_AT_SIGNAL = 3;
const LONG_DRAIN = 3 * SECOND;

export async function run(words: string[], flags: RunFlags): Promise<void> {
  if (process.platform === "win32")
    throw new UserError("`retrace run` needs Linux, macOS or WSL; pipe into `retrace open -` here.");
  // Serving the pages sets NODE_ENV, which is not for the command.
  const env = { ...process.env };
  const folder = process.cwd();
  const baseline = flags.baseline === undefined ? undefined : await readBaseline(flags.baseline);
  const config = { ...(await configFrom(flags, projectSubfolder(folder))), clusters: clustersFrom(flags) };
  const described = describeRun(words, Date.now());
  const command = { run: described, folder, editor: flags.editor };
  // A closed terminal must not end us before the command.
  process.stderr.on("error", () => {});
  const server = await startServer({ ...config, command }, { print: say });
  const service = server.command as CommandService;

  let status: number;
  try {
    say(`Retrace is at ${server.url}`);
    const supervisor = join(PACKAGE_ROOT, "dist/supervisor.js");
    const running = await startCommand(words, { supervisor, env, read: (output) => service.read(output) });
    const startedAt = Date.now();
    const stopForwarding = forwardSignals(running);
    const stopAnnouncing = announce(service, server.url);
    if (flags.open) void openBrowser(server.url);

    const exit = await running.exited;
    const ending = `${exit.signal ? `was ended by ${exit.signal}` : `exited with ${exit.status}`} after ${formatDuration(Date.now() - startedAt)}`;
    stopForwarding();
    const slow = setTimeout(say, LONG_DRAIN, "The command has ended, and the rest of its output is being read.");
    await running.drained.finally(() => clearTimeout(slow));
    const end = await service.end();
    await stopAnnouncing();
    await printSummary(service, `${described.name} ${ending}.`, end);
    const gated = await gate(await service.failed(), end, flags, baseline);
    status = exit.status || gated;
    if (flags.keepOpen) {
      say(`Still serving ${server.url}, until Ctrl-C.`);
      await Promise.race([...STOPPING, "SIGHUP"].map((signal) => once(process, signal)));
    }
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    // So that it is the last line.
    await stopServer(server);
    say(error.message);
    status = error.status;
  } finally {
    await stopServer(server);
  }
  process.stderr.write("", () => process.exit(status));
}

function clustersFrom({
  cluster,
  kubeconfig,
  context,
  namespace = [],
  selector,
  since,
}: RunFlags): ClusterConfig | undefined {
  if (!cluster) return undefined;
  const chosen = { kubeconfig, contexts: context ? [context] : [] };
  // A bad --kubeconfig or --context stops here.
  loadTargets(chosen);
  return { ...chosen, namespaces: namespace, selector, lookBack: since };
}

/** Returns a function that ends it. */
function forwardSignals(command: RunningCommand): () => void {
  let stops = 0;
  const handlers: [NodeJS.Signals, () => void][] = [
    ...STOPPING.map((signal): [NodeJS.Signals, () => void] => [
      signal,
      () => command.signal(++stops < KILL_AT_SIGNAL ? signal : "SIGKILL"),
    ]),
    ...PASSED_ON.map((signal): [NodeJS.Signals, () => void] => [signal, () => command.signal(signal)]),
    // The kernel ignores SIGTSTP in a session with no terminal.
    ["SIGTSTP", () => void command.signal("SIGSTOP").then(() => process.kill(process.pid, "SIGSTOP"))],
  ];
  for (const [signal, handler] of handlers) process.on(signal, handler);
  return () => {
    for (const [signal, handler] of handlers) process.off(signal, handler);
  };
}
