import { expect, it } from "vitest";
import { reconcilerError } from "@/e2e/support/log-lines";
import { failure, incidentOf } from "@/lib/diagnosis/fixtures/incidents";
import { COMMAND_NAMESPACE } from "@/lib/model/command";
import { parseLine } from "@/lib/parsing/parse-line";
import { books } from "@/lib/pipeline/fixtures/books";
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

it.each([-1, 0, 1])("names the place of a crash, though it is logged again without one %i ms later", async (later) => {
  const oven = object("kiln.example.com/v1", "Oven", "raku", withReady("False", "Pending"));
  const attempt = { controllerGroup: "kiln.example.com", controllerKind: "Oven", name: "raku", reconcileID: "one" };
  const { ledger } = books({ now: () => NOW });
  const log = (error, time, fields = {}) => {
    const line = reconcilerError(error, { ...attempt, ts: new Date(time).toISOString(), ...fields });
    ledger.add({ ...parseLine(line), origin: { namespace: COMMAND_NAMESPACE, workload: "make-run" } });
  };
  const stacktrace = "main.(*Kiln).Reconcile()\n\t/src/kiln/fire.go:7 +0x1";
  log(undefined, NOW - 9, { msg: "Observed a panic", panic: "assignment to entry in nil map", stacktrace });
  log("panic: assignment to entry in nil map [recovered]", NOW - 9 + later);
  const records = ledger.records();
  expect(records).toHaveLength(2);
  for (const order of [records, records.toReversed()])
    expect((await traceFirst([oven], { records: order })).blocker.fixes[0].title).toBe(
      "Fix the crash at kiln/fire.go:7",
    );
});
