import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { BirpcReturn } from "birpc";
import { Backoff } from "@/lib/model/backoff";
import { messageOf, RequestError } from "@/lib/model/errors";
import type { Collection, UnreachedContext } from "@/lib/model/inventory";
import { SECOND } from "@/lib/model/time";
import { redact } from "@/lib/parsing/redact";
import type { CollectorCalls, CollectorEvents, CollectorSetup } from "./collector-protocol";
import { PACKAGE_ROOT } from "./package-root";
import type { Problems } from "./problems";
import { connectThread } from "./thread-rpc";

/** How long a crash stays on the pages after the collector is back. */
const CRASH_SHOWN_FOR = 60 * SECOND;
const STOP_DEADLINE = 5 * SECOND;
/** A leak ends this thread, which then restarts, and never the process. */
const MEMORY = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 24 };

interface Hooks {
  problems: Problems;
  onCommit(): void;
  onNotice(text: string): void;
}

/** Runs the collector in a thread of its own, and starts it again if it crashes. */
export class Collector {
  private worker: Worker | undefined;
  private thread: BirpcReturn<CollectorCalls, CollectorEvents> | undefined;
  private readonly unreached = new Map<string, UnreachedContext | undefined>();
  private stopped = false;
  private readonly restarts = new Backoff(SECOND, 30 * SECOND);

  constructor(
    private readonly setup: CollectorSetup,
    private readonly hooks: Hooks,
    private readonly script: string = join(PACKAGE_ROOT, "dist/collector-thread.js"),
  ) {
    this.start();
  }

  get collection(): Collection {
    const unreached = [...this.unreached.values()].filter((context) => context !== undefined);
    return { unreached, sharesStore: "url" in this.setup.location };
  }

  async call<Method extends keyof CollectorCalls>(
    method: Method,
    ...args: Parameters<CollectorCalls[Method]>
  ): Promise<Awaited<ReturnType<CollectorCalls[Method]>>> {
    if (!this.thread) throw restarting();
    return this.thread.$call(method, ...args) as Promise<Awaited<ReturnType<CollectorCalls[Method]>>>;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    // What misses the deadline was not committed, and is read again at the next start.
    await Promise.race([this.call("stop").catch(() => {}), sleep(STOP_DEADLINE, undefined, { ref: false })]);
    await this.worker?.terminate();
  }

  private start(): void {
    if (this.stopped) return;
    const { problems, onCommit, onNotice } = this.hooks;
    const worker = new Worker(this.script, { workerData: this.setup, resourceLimits: MEMORY });
    const stable = setTimeout(() => {
      problems.set("collector", undefined);
      this.restarts.reset();
    }, CRASH_SHOWN_FOR).unref();
    let reason = "it ended by itself";
    this.worker = worker;
    this.thread = connectThread<CollectorCalls, CollectorEvents>(worker, {
      committed: () => onCommit(),
      notice: (text) => onNotice(redact(text)),
      unreached: (part, context) => void this.unreached.set(part, context),
      problem: (part, problem) => problems.set(part, problem),
    });
    worker.on("error", (error) => {
      reason = messageOf(error);
    });
    worker.on("exit", () => {
      this.thread?.$close(restarting());
      this.thread = undefined;
      clearTimeout(stable);
      if (this.stopped) return;
      problems.set(
        "collector",
        `The collector crashed (${reason}) and is restarted from its last commit; nothing stored is lost.`,
      );
      setTimeout(() => this.start(), this.restarts.next()).unref();
    });
  }
}

function restarting(): RequestError {
  return new RequestError("unavailable", "The collector is restarting; try again in a moment.");
}
