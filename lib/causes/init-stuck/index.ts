import type { Cause } from "../cause";
import { advisor } from "./advice";
import { examples } from "./examples";
import { rule } from "./rule";

export const initStuck = { id: "init-stuck", ...rule, advisor, examples } as const satisfies Cause;
