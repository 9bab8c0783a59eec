import type { Intake } from "@/lib/model/intake";
import { someOf } from "@/lib/model/some-of";

export type SourceIntake = Pick<Intake, "reportSource" | "removeSource">;

/** Admits up to a number of things at once, in order of arrival. While any wait, a `limit` source names them. */
export class Cap {
  private used = 0;
  private readonly waiting = new Set<{ name: string; admit(): void }>();
  private reportDue = false;

  constructor(
    private readonly intake: SourceIntake,
    private readonly limit: { id: string; noun: string; size: number; advice: string },
  ) {}

  get full(): boolean {
    return this.used >= this.limit.size;
  }

  /** Runs the task once there is room, unless the signal aborts first. */
  async run<T>(name: string, signal: AbortSignal, task: () => Promise<T>): Promise<T | undefined> {
    if (!this.full) this.used++;
    else if (!(await this.queue(name, signal))) return undefined;
    try {
      return await task();
    } finally {
      const [next] = this.waiting;
      if (next) next.admit();
      else this.used--;
    }
  }

  private queue(name: string, signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const leave = (admitted: boolean): void => {
        signal.removeEventListener("abort", giveUp);
        this.waiting.delete(waiter);
        this.reportSoon();
        resolve(admitted);
      };
      const giveUp = (): void => leave(false);
      const waiter = { name, admit: (): void => leave(true) };
      signal.addEventListener("abort", giveUp);
      this.waiting.add(waiter);
      this.reportSoon();
    });
  }

  private reportSoon(): void {
    if (this.reportDue) return;
    this.reportDue = true;
    queueMicrotask(() => {
      this.reportDue = false;
      const { id, noun, size, advice } = this.limit;
      if (this.waiting.size === 0) return this.intake.removeSource(id);
      const names = someOf([...this.waiting].map(({ name }) => name));
      const detail = `The limit of ${size} ${noun} is reached, so these are not read: ${names}; ${advice}.`;
      this.intake.reportSource({ id, type: "limit", name: noun, state: "capped", detail, gaps: [] });
    });
  }
}
