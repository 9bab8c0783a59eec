import { expect, it } from "vitest";
import { books, seconds } from "./fixtures/books";

it("marks a root as recovered when only its crash loop can show that, and as regressed after", () => {
  const { ledger, clock, event, diagnose } = books();
  const origin = { namespace: "shop", pod: "loom-0", container: "main", workload: "loom" };
  const message = "open /data/wal: x509: certificate has expired or is not yet valid";
  const exit = (time) =>
    ledger.add({ witness: "log", format: "json", level: "fatal", message, raw: message, fields: {}, origin, time });
  const marksOf = ({ id }) =>
    ledger.takeBatch().marks.flatMap(({ incidentId, type }) => (incidentId === id ? type : []));

  const root = exit(seconds(0));
  const object = { kind: "Pod", namespace: "shop", name: "loom-0" };
  const crash = event("Back-off restarting failed container main", 3, { object, reason: "BackOff", time: seconds(1) });
  diagnose(crash, "present", seconds(2));
  expect(marksOf(root)).toEqual(["opened"]);

  clock.now = seconds(100);
  diagnose(crash, "recovered", seconds(100));
  expect(marksOf(root)).toEqual(["recovered"]);
  diagnose(root, "unproven", seconds(110));
  expect(marksOf(root)).toEqual([]);

  exit(seconds(200));
  expect(marksOf(root)).toEqual(["regressed"]);
});
