/** Runs a few tasks at a time. A task that finds the queue full is not run, and its result is undefined. */
export class Turnstile {
  private running = 0;
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly limits: { running: number; waiting: number }) {}

  async pass<T>(task: () => Promise<T>): Promise<T | undefined> {
    if (this.running < this.limits.running) this.running += 1;
    else if (this.waiting.length < this.limits.waiting) await new Promise<void>((admit) => this.waiting.push(admit));
    else return undefined;
    try {
      return await task();
    } finally {
      const admitNext = this.waiting.shift();
      if (admitNext) admitNext();
      else this.running -= 1;
    }
  }
}
