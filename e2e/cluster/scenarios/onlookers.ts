/** Other ways to look at a failure: from the terminal, and with few rights. */
import { expect } from "@playwright/test";
import { lab } from "../../support/lab";
import { namespace, workload } from "../../support/manifests";
import { Dashboard, type OpenCase } from "./dashboard";
import type { Scenarios, Stage } from "./stage";

export const onlookers: Scenarios = {
  async "retrace why gives the dashboard's incident, from the cluster or from the dashboard"(stage) {
    await stage.create(namespace("why"));
    await lab.apply([
      workload("Deployment", "why/api", { pod: { serviceAccountName: "billing" } }),
      workload("Deployment", "why/fine"),
    ]);
    const incident = await stage.dashboard.find({
      cause: "dependency-missing",
      culprit: "billing",
      on: "Deployment/why/api",
    });
    await incident.check("confirmed", /billing/);
    await expectWhyToAgree(stage, incident, "deploy/api", "-n", "why");
    await expectWhyToAgree(stage, incident, "deployment/api", "-n", "why", "--url", stage.dashboard.url);
    expect(await stage.why("deployment/api", "-n", "why")).toMatch(/create serviceaccount billing/);
    // The first pods of a new namespace can get a FailedMount, which is noise.
    const ofNeighbour = JSON.parse(await stage.why("deployment/fine", "-n", "why", "--json")).incidents;
    expect(ofNeighbour.filter(({ severity }) => severity !== "noise")).toEqual([]);

    const asViewer = ["-n", "why", "--json", "--kubeconfig", await stage.accountWith("view")];
    const { incidents, blindSpots } = JSON.parse(await stage.why("deployment/api", ...asViewer));
    expect(incidents).toMatchObject([{ id: incident.id }]);
    expect(blindSpots.join("\n")).toContain("leases");
    await incident.repairWith(/create serviceaccount/);
  },
};

export async function expectWhyToAgree(stage: Stage, { id }: OpenCase, ...args: string[]): Promise<void> {
  const { incidents } = JSON.parse(await stage.why(...args, "--json"));
  const checks = expect.arrayContaining([expect.objectContaining({ result: "confirmed" })]);
  expect(incidents[0]).toMatchObject({ id, status: "failing", checks });
}

/** A second Retrace, with the view role alone, on a denial that the first has already confirmed. */
export async function expectViewerToCope(url: string): Promise<void> {
  const viewer = new Dashboard(url);
  const incident = await viewer.find({
    cause: "forbidden",
    culprit: "statefulset-controller",
    on: "StatefulSet/rbac/db",
  });
  await incident.check("unknown", /not allowed|forbidden|may not/i);
  await incident.fix(/kind: (Cluster)?RoleBinding/);
  expect(await incident.read()).toMatchObject({ status: "failing" });
  const { sources } = await viewer.get<{ sources: { name: string; state: string }[] }>("/sources");
  expect(sources.filter(({ name }) => name.startsWith("leases")).map(({ state }) => state)).toContain("forbidden");
  expect(sources.filter(({ state }) => state === "failed")).toEqual([]);
}
