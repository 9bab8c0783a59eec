/** What an incident's count is of. The passes of a hot loop need not fail. */
export function countNoun({ cause }: { cause: string }): string {
  return cause === "hot-loop" ? "reconcile" : "failure";
}
