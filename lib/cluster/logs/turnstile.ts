import { SECOND } from "@/lib/model/time";

const AT_ONCE = 8;
/** A slow request gives up its place after this, so that one dead node cannot hold up the logs of the others. */
const LONGEST_TURN = 2 * SECOND;

/**
 * Lets log requests begin a few at a time. Hundreds at once, each with its TLS handshakes, can slow an API server
 * until all of them time out, and then their retries keep it so.
 */
export class Turnstile {
  private free = AT_ONCE;
  private readonly waiting: (() => void)[] = [];

  /** Resolves to the function that ends the turn. */
  async enter(): Promise<() => void> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    let left = false;
    const leave = (): void => {
      if (left) return;
      left = true;
      clearTimeout(timer);
      const next = this.waiting.shift();
      if (next) next();
      else this.free++;
    };
    const timer = setTimeout(leave, LONGEST_TURN);
    return leave;
  }
}
