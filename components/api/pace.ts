const SHORTEST_REST = 100;
const LONGEST_REST = 5000;
const REST_PER_WORK = 2;

/**
 * Returns a trigger for `work`. The first call runs it at once. Calls during a run, or the rest after it, share one
 * more run. The rest grows with the time that the work took, so that a busy server is asked less often.
 */
export function pace(work: () => Promise<unknown>): () => void {
  let busy = false;
  let wanted = false;

  function rest(startedAt: number): void {
    const duration = Math.min(LONGEST_REST, Math.max(SHORTEST_REST, (Date.now() - startedAt) * REST_PER_WORK));
    setTimeout(() => {
      busy = false;
      if (wanted) trigger();
    }, duration);
  }

  function trigger(): void {
    wanted = busy;
    if (busy) return;
    busy = true;
    const done = rest.bind(null, Date.now());
    work().then(done, done);
  }

  return trigger;
}
