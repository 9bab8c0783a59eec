import type { Pod } from "./pod";

/** An agent on every node says much the same on each. */
const AGENTS_FOLLOWED = 5;

/** A few of a DaemonSet's pods, which come oldest first: those in trouble, and then those that have run longest. */
export function someAgents(pods: Pod[]): Pod[] {
  const isInTrouble = ({ ready, containers }: Pod): boolean =>
    !ready && containers.some(({ state, restarts }) => state === "running" || restarts > 0);
  const troubled = pods.filter(isInTrouble).slice(0, AGENTS_FOLLOWED);
  // The steady ones stay, so that no stream is closed to make room.
  return [...new Set([...troubled, ...pods.slice(0, AGENTS_FOLLOWED)])];
}
