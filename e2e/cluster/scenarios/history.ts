/** What a failing container said, and what changed before it. */
import { expect } from "@playwright/test";
import { lab } from "../../support/lab";
import { CONTAINER, namespace, object, workload } from "../../support/manifests";
import type { Scenarios, Stage } from "./stage";

interface History {
  children: { name: string }[];
  marks: { type: string; title: string; detail?: string; by?: string }[];
}

async function historyOf({ dashboard }: Stage, resource: string): Promise<History> {
  const query = new URLSearchParams({ resource });
  return dashboard.get<History>(`/resource?${query}`).catch(() => ({ children: [], marks: [] }));
}

export const history: Scenarios = {
  async "an edit of a ConfigMap crashes a workload, and the incident has the edit and the last line"(stage) {
    const k = (...args: string[]) => lab.kubectl(["-n", "edits", ...args]);
    const setMode = (MODE: string) =>
      k("patch", "configmap/settings", "--field-manager=editor", "-p", JSON.stringify({ data: { MODE } }));
    const script = `echo starting; [ "$MODE" = fast ] && exec sleep 999; echo "mkdir /data/wal: permission denied"; exit 1`;
    const container = {
      ...CONTAINER,
      command: ["sh", "-c", script],
      envFrom: [{ configMapRef: { name: "settings" } }],
    };
    await stage.create(namespace("edits"));
    await lab.apply([
      object("v1", "ConfigMap", "edits/settings", { data: { MODE: "fast", SIZE: "1" } }),
      workload("Deployment", "edits/store", { pod: { containers: [container] } }),
    ]);
    await k("rollout", "status", "deployment/store");
    await expect
      .poll(async () => JSON.stringify(await stage.dashboard.get("/sources")), { timeout: 60_000 })
      .toMatch(/configmaps \(edits\)","state":"streaming"/);
    await setMode("unspeakable");
    await k("rollout", "restart", "deployment/store");

    const incident = await stage.dashboard.find({ cause: "panic", culprit: "store" });
    await incident.check("confirmed", /Before it exited, container main logged “mkdir \/data\/wal: permission denied”/);
    const detail = await incident.read();
    expect(detail.fixes[0]?.title).toBe("Let the container's user have that path or port");
    expect(detail.precededBy).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ type: "config", detail: "Changed: MODE", by: "editor" }),
        expect.objectContaining({ title: "Deployment store was told to restart its pods", by: "kubectl-rollout" }),
      ]),
    );
    expect(JSON.stringify(detail)).not.toContain("unspeakable");

    const crashed = detail.resources.map(({ name }) => name).filter((name) => name !== "store");
    await setMode("fast");
    await k("rollout", "restart", "deployment/store");
    await incident.status("recovered");
    const { children } = await historyOf(stage, "Deployment/edits/store");
    expect(children.length).toBeGreaterThan(0);
    expect(children.filter(({ name }) => crashed.includes(name))).toEqual([]);
  },

  async "each change has its true author, and an object's page holds nothing of its namesake"(stage) {
    const k = (...args: string[]) => lab.kubectl(["-n", "authors", ...args]);
    const changes = async () =>
      (await historyOf(stage, "Deployment/authors/web")).marks
        .filter(({ type }) => type !== "condition")
        .map(({ title, by = "nobody" }) => `${title}, by ${by}`)
        .sort();
    const web = workload("Deployment", "authors/web", { replicas: 0 });
    const labels = { "helm.sh/chart": "web-1.0.0" };
    const metadata = { ...(web.metadata as object), labels, annotations: { "meta.helm.sh/release-name": "site" } };
    await stage.create(namespace("authors"));
    await lab.apply({ ...web, metadata });
    await k("patch", "deployment/web", "--field-manager=editor", "-p", '{"spec":{"minReadySeconds":1}}');
    await k("scale", "deployment/web", "--replicas=1");
    await k("label", "deployment/web", "--field-manager=helm", "--overwrite", "helm.sh/chart=web-1.1.0");
    await k("patch", "deployment/web", "--field-manager=remover", "-p", '{"spec":{"minReadySeconds":null}}');
    await expect
      .poll(changes, { timeout: 60_000 })
      .toEqual([
        "Deployment web was created, by kubectl-client-side-apply",
        "The Helm release site has a new revision, by helm",
        "The spec of Deployment web changed: minReadySeconds, by editor",
        "The spec of Deployment web changed: minReadySeconds, by nobody",
        "The spec of Deployment web changed: replicas, by kubectl",
      ]);

    await k("delete", "deployment/web");
    await lab.apply(web);
    await expect
      .poll(changes, { timeout: 60_000 })
      .toEqual(["Deployment web was created, by kubectl-client-side-apply"]);
  },
};
