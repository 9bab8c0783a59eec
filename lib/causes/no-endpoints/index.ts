import { affected, culpritName } from "@/lib/rules/phrases";
import type { Cause } from "../cause";
import { advisor } from "./advice";

export const noEndpoints = {
  id: "no-endpoints",
  title: "A Service has nothing behind it",
  explanation:
    "An Ingress, a route or a webhook sends requests to a Service that has no ready endpoint, so each of them fails. Its selector matches no pod, or none of its pods is ready. A workload that is scaled to 0 counts only behind a webhook that refuses writes while it is away.",
  notThis:
    "A Service that does not exist is dependency-missing. A call to a webhook that has failed is webhook-unreachable.",
  signs: {},
  describe: () => ({}),
  headline(incident) {
    const users = incident.resources.filter(({ ref }) => ref.kind !== "Service");
    return `Service ${culpritName(incident)} has no ready endpoint${users.length > 0 ? ` for ${affected({ ...incident, resources: users })}` : ""}`;
  },
  advisor,
  examples: [],
  observations: ["Service shop/web has no ready endpoint"],
} as const satisfies Cause;
