import { SECOND } from "@/lib/model/time";

/** The same request by the same person within this time is a double click or a retry, and takes effect once. */
export const REPEATED_WITHIN = 5 * SECOND;
