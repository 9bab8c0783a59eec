import type { CauseInfo } from "@/lib/model/finding";
import { RULES } from "./rules";

export const CATALOGUE: CauseInfo[] = RULES.map(({ id, title, explanation, notThis, examples }) => ({
  id,
  title,
  explanation,
  notThis,
  examples: examples.map(({ text }) => text),
}));
