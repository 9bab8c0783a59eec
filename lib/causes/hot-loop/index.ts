import type { Cause } from "../cause";
import { advisor } from "./advice";
import { rule } from "./rule";

export const hotLoop = { id: "hot-loop", ...rule, advisor, examples: [] } as const satisfies Cause;
