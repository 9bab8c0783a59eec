import { expect, test } from "vitest";
import { reply, scriptedServer } from "./fixtures/scripted-server";

const kind = (name, kind, shortNames = []) => ({ name, kind, shortNames, namespaced: true, verbs: ["get"] });
const group = (name, ...versions) => ({ name, versions: versions.map((version) => ({ version })) });

/** A server from before aggregated discovery, whose metrics API is down. */
const OLD_SERVER = {
  "/api": { versions: ["v1"] },
  "/apis": { groups: [group("example.com", "v2", "v1"), group("apps", "v1"), group("metrics.k8s.io", "v1beta1")] },
  "/api/v1": { resources: [kind("pods", "Pod", ["po"]), kind("pods/log", "Pod"), kind("secrets", "Secret", ["s"])] },
  "/apis/apps/v1": { resources: [kind("deployments", "Deployment")] },
  "/apis/example.com/v2": { resources: [kind("deployments", "Deployment")] },
  "/apis/example.com/v1": { resources: [kind("deployments", "Deployment"), kind("widgets", "Widget")] },
};

async function oldServer() {
  const { connection, requests } = await scriptedServer(({ pathname }, response) =>
    reply(response, OLD_SERVER[pathname] ?? {}, pathname in OLD_SERVER ? 200 : 503),
  );
  return { reader: connection.reader, requests };
}

test.each([
  [{ kind: "po" }, { group: "", plural: "pods", subresources: ["log"] }],
  [{ kind: "Deployment" }, { group: "apps" }],
  [{ kind: "deployments.example.com" }, { group: "example.com", version: "v2" }],
  [{ group: "example.com", kind: "widget" }, { version: "v1" }],
])("resolves %j without aggregated discovery", async (query, value) => {
  const { reader } = await oldServer();
  expect(await reader.resolve(query)).toMatchObject({ state: "found", value });
});

test("a kind whose API server is down is unreadable, not absent", async () => {
  const { reader } = await oldServer();
  expect(await reader.resolve({ group: "metrics.k8s.io", kind: "PodMetrics" })).toMatchObject({ state: "unreadable" });
  expect(await reader.resolve({ group: "other.io", kind: "PodMetrics" })).toEqual({ state: "absent" });
});

test("another spelling of Secret is not requested either", async () => {
  const { reader, requests } = await oldServer();
  for (const kind of ["secrets.", "s"])
    expect(await reader.get({ kind, namespace: "shop", name: "db" })).toMatchObject({ state: "unreadable" });
  expect(requests.filter(({ url }) => url.includes("secrets"))).toEqual([]);
});
