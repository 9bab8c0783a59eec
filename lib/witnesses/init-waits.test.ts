import { expect, it } from "vitest";
import { START } from "./fixtures/objects";
import { ScriptedCluster } from "./fixtures/scripted-cluster";

function pod(name, phase, container = "wait") {
  const initContainerStatuses = [{ name: container, state: { running: { startedAt: new Date(START).toISOString() } } }];
  const metadata = { namespace: "shop", name, uid: name };
  return { apiVersion: "v1", kind: "Pod", metadata, status: { phase, initContainerStatuses } };
}

it("reports an init container once it has run for three minutes, and not one that finished", async () => {
  const cluster = await new ScriptedCluster().start();
  cluster.put(pod("stuck", "Pending"));
  cluster.put(pod("slow", "Pending"));
  await cluster.pass(170);
  expect(cluster.intake.entries).toEqual([]);
  cluster.put(pod("slow", "Running"));
  await cluster.pass(600);
  expect(new Set(cluster.intake.entries.map(({ raw }) => raw))).toEqual(
    new Set(["Pod shop/stuck init container wait running: init container wait has not finished"]),
  );
});

it("gives ten minutes to one that works, and three to one whose command polls", async () => {
  const cluster = await new ScriptedCluster().start();
  const running = (name, script) => ({
    ...pod(name, "Pending", "setup"),
    spec: { initContainers: [{ name: "setup", command: ["sh", "-c", script] }] },
  });
  const reported = () => [...new Set(cluster.intake.entries.map(({ object }) => object.name))];
  cluster.put(running("polls", "until nc -z db 5432; do sleep 2; done"));
  cluster.put(running("restores", "pg_restore /backup"));
  await cluster.pass(590);
  expect(reported()).toEqual(["polls"]);
  await cluster.pass(20);
  expect(reported()).toEqual(["polls", "restores"]);
});
