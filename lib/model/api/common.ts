import { z } from "zod";
import type { Origin } from "../entry";
import { SEVERITIES, STATUSES } from "../rating";
import type { Ref } from "../ref";
import { exactly } from "./exactly";

export const text = z.string();
export const count = z.number().nonnegative();
export const time = z.iso.datetime({ offset: true });
export const severity = z.enum(SEVERITIES);
export const status = z.enum(STATUSES);
export const workload = z.object({ namespace: text, name: text });

export const clusterLabel = z.object({ key: text, name: text }).meta({ id: "Cluster" });
export type ClusterLabel = z.infer<typeof clusterLabel>;

export const ref = exactly<Ref>("Ref")(
  z.object({ group: text.optional(), kind: text.optional(), namespace: text.optional(), name: text }),
);

export const origin = exactly<Origin>("Origin")(
  z.object({ namespace: text, pod: text, container: text, workload: text }).partial(),
);

/** A time range in equal steps. Series that go with it have one number for each step. */
export const steps = z.object({ from: time, to: time, stepSeconds: z.number().positive() });
export type Steps = z.infer<typeof steps>;

/** The body of every 4xx and 5xx answer. */
export const errorBody = z.object({ error: z.object({ code: text, message: text }) }).meta({ id: "Error" });
export type ErrorBody = z.infer<typeof errorBody>;
