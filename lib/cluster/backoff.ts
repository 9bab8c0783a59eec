import { setTimeout } from "node:timers/promises";
import { RequestError } from "./request-error";

/** Resolves early, and never rejects, when the signal aborts. */
export async function pause(millis: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(millis, undefined, { signal }).catch(() => undefined);
}

/** Up to a quarter less, so that streams which broke together do not return together. */
export function jittered(millis: number): number {
  return millis * (1 - Math.random() / 4);
}

export class Backoff {
  private delay: number;

  constructor(
    private readonly first: number,
    private readonly longest: number,
  ) {
    this.delay = first;
  }

  /** The next wait. It is never shorter than the failed request's Retry-After. */
  next(error?: unknown): number {
    const wait = jittered(this.delay);
    this.delay = Math.min(this.delay * 2, this.longest);
    return wait + (error instanceof RequestError ? (error.retryAfter ?? 0) : 0);
  }

  reset(): void {
    this.delay = this.first;
  }
}
