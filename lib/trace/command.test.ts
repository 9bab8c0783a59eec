import { expect, it } from "vitest";
import { failure, incidentOf } from "@/lib/diagnosis/fixtures/incidents";
import { COMMAND_NAMESPACE } from "@/lib/model/command";
import { deployment, NOW, object, traceFirst, withReady } from "./fixtures/cluster";

it("ends at the failure of a controller on this machine, and not at its scaled-down copy in the cluster", async () => {
  const oven = object("kiln.example.com/v1", "Oven", "raku", withReady("False", "Pending"));
  const [copy] = deployment("kiln-operator", []);
  expect((await traceFirst([oven, copy])).path).toEqual(["Oven raku", "Deployment kiln-operator"]);

  const origin = { namespace: COMMAND_NAMESPACE, workload: "make-run" };
  const ref = { kind: "Oven", namespace: "shop", name: "raku" };
  const crash = incidentOf(failure("panic: assignment to entry in nil map [recovered]", ref, { origin, time: NOW }));
  const { path, blocker } = await traceFirst([oven, copy], { records: [crash] });
  expect([path, blocker.fixes.map(({ title }) => title)]).toEqual([["Oven raku"], ["Fix the crash"]]);
});
