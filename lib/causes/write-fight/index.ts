import { affected } from "@/lib/rules/phrases";
import type { Cause } from "../cause";
import { advisor } from "./advice";

export const writeFight = {
  id: "write-fight",
  title: "Two writers undo each other",
  explanation:
    "Two field managers want different values in one field, and each sets it back when the other has written. Every write succeeds, so nothing is logged, while the object never settles and whatever depends on it is rolled out or scaled again and again.",
  notThis: "An apply that is refused over another manager's field is ownership-conflict.",
  signs: {},
  describe: () => ({}),
  headline(incident) {
    const { culprit, facts } = incident;
    return `Field managers ${culprit?.name ?? "of two writers"} fight over ${facts.field ?? "a field"} of ${affected(incident)}`;
  },
  advisor,
  examples: [],
  observations: ["deployer and resizer keep undoing each other's writes to spec.replicas"],
} as const satisfies Cause;
