import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { Backoff } from "@/lib/model/backoff";
import { messageOf, RequestError } from "@/lib/model/errors";
import type { Collection, UnreachedContext } from "@/lib/model/inventory";
import { SECOND } from "@/lib/model/time";
import { redact } from "@/lib/parsing/redact";
import type { CollectorCall, CollectorCalls, CollectorMessage, CollectorSetup } from "./collector-protocol";
import { PACKAGE_ROOT } from "./package-root";
import type { Problems } from "./problems";
import { receiveError } from "./thread-errors";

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
  private readonly waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  private readonly unreached = new Map<string, UnreachedContext | undefined>();
  private lastId = 0;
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

  call<Method extends keyof CollectorCalls>(
    method: Method,
    ...args: Parameters<CollectorCalls[Method]>
  ): ReturnType<CollectorCalls[Method]> {
    return new Promise((resolve, reject) => {
      if (!this.worker) throw restarting();
      const id = ++this.lastId;
      this.waiting.set(id, { resolve, reject });
      this.worker.postMessage({ id, method, args } satisfies CollectorCall);
    }) as ReturnType<CollectorCalls[Method]>;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    // What misses the deadline was not committed, and is read again at the next start.
    await Promise.race([this.call("stop").catch(() => {}), sleep(STOP_DEADLINE, undefined, { ref: false })]);
    await this.worker?.terminate();
  }

  private start(): void {
    if (this.stopped) return;
    const { problems } = this.hooks;
    const worker = new Worker(this.script, { workerData: this.setup, resourceLimits: MEMORY });
    const stable = setTimeout(() => {
      problems.set("collector", undefined);
      this.restarts.reset();
    }, CRASH_SHOWN_FOR).unref();
    let reason = "it ended by itself";
    this.worker = worker;
    worker.on("message", (message: CollectorMessage) => this.receive(message));
    worker.on("error", (error) => {
      reason = messageOf(error);
    });
    worker.on("exit", () => {
      this.worker = undefined;
      clearTimeout(stable);
      for (const { reject } of this.waiting.values()) reject(restarting());
      this.waiting.clear();
      if (this.stopped) return;
      problems.set(
        "collector",
        `The collector crashed (${reason}) and is restarted from its last commit; nothing stored is lost.`,
      );
      setTimeout(() => this.start(), this.restarts.next()).unref();
    });
  }

  private receive(message: CollectorMessage): void {
    if (message.type === "committed") this.hooks.onCommit();
    else if (message.type === "notice") this.hooks.onNotice(redact(message.text));
    else if (message.type === "unreached") this.unreached.set(message.part, message.context);
    else if (message.type === "problem") this.hooks.problems.set(message.part, message.problem);
    else {
      const caller = this.waiting.get(message.id);
      this.waiting.delete(message.id);
      if (message.error) caller?.reject(receiveError(message.error));
      else caller?.resolve(message.result);
    }
  }
}

function restarting(): RequestError {
  return new RequestError("unavailable", "The collector is restarting; try again in a moment.");
}
