import { setMaxListeners } from "node:events";

/** Aborts with its parent, and lets go of it when aborted first. Node 20's `AbortSignal.any` leaks on a long-lived parent. */
export function childController(parent: AbortSignal): AbortController {
  const child = new AbortController();
  setMaxListeners(0, parent, child.signal);
  if (parent.aborted) child.abort();
  else {
    const abort = (): void => child.abort();
    parent.addEventListener("abort", abort, { once: true });
    child.signal.addEventListener("abort", () => parent.removeEventListener("abort", abort), { once: true });
  }
  return child;
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener("abort", () => resolve(), { once: true });
  });
}
