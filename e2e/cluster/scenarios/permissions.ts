import { expect } from "@playwright/test";
import { autoscaler, revoke } from "../../support/faults";
import { lab } from "../../support/lab";
import { workload } from "../../support/manifests";
import { type OpenCase, runFix } from "./dashboard";
import type { Stage } from "./stage";

interface Denial {
  controller: string;
  verb: string;
  resource: string;
  /** The object that the incident must name. */
  on?: string;
  provoke(): Promise<unknown>;
}

const kubectl = (...args: string[]): Promise<string> => lab.kubectl(["-n", "rbac", ...args]);

/** Each needs the namespace `rbac` with a running Deployment `web`. */
export const DENIALS: Record<string, Denial> = {
  "a Deployment cannot get its ReplicaSet, and nothing is logged": {
    controller: "deployment-controller",
    verb: "create",
    resource: "replicasets",
    on: "Deployment/rbac/web",
    provoke: () => kubectl("set", "env", "deployment/web", "V=2"),
  },
  "a StatefulSet cannot get its pods": {
    controller: "statefulset-controller",
    verb: "create",
    resource: "pods",
    on: "StatefulSet/rbac/db",
    provoke: () => lab.apply(workload("StatefulSet", "rbac/db")),
  },
  "a DaemonSet's status cannot be written, and only the log says so": {
    controller: "daemon-set-controller",
    verb: "update",
    resource: "daemonsets/status",
    on: "DaemonSet/rbac/agent",
    provoke: () => lab.apply(workload("DaemonSet", "rbac/agent")),
  },
  "a Service cannot get its EndpointSlice, which is logged as information": {
    controller: "endpointslice-controller",
    verb: "create",
    resource: "endpointslices",
    on: "Service/rbac/web",
    provoke: () => kubectl("expose", "deployment/web", "--port=4212"),
  },
  "an autoscaler's events cannot be counted up": {
    controller: "horizontal-pod-autoscaler",
    verb: "patch",
    resource: "events",
    provoke: () => lab.apply(autoscaler("rbac/ghost", "absent")),
  },
};

export async function deny(stage: Stage, { controller, verb, resource, on, provoke }: Denial): Promise<OpenCase> {
  stage.defer(await revoke(controller, verb, resource));
  await provoke();
  const incident = await stage.dashboard.find({ cause: "forbidden", culprit: controller, on });
  await incident.check("confirmed", new RegExp(`may not ${verb} ${resource.replace("/", "\\S*/")}`));
  expect(await incident.read()).toMatchObject({
    status: "failing",
    culprit: { type: "ServiceAccount", namespace: "kube-system", name: controller },
    permissions: [{ verb, resource }],
    precededBy: expect.arrayContaining([
      expect.objectContaining({ type: "rbac", title: expect.stringContaining(`no longer allows ${verb}`) }),
    ]),
  });
  return incident;
}

/** The best fix must be the manifest, and must be enough. */
export async function grant(stage: Stage, incident: OpenCase): Promise<void> {
  const fix = await incident.until("a manifest", ({ fixes: [best] }) => best?.manifest !== undefined && best);
  expect(fix.manifest).not.toMatch(/\*|cluster-admin/);
  stage.deleteLater(fix.manifest ?? "");
  await runFix(fix);
  await incident.status("recovered");
}
