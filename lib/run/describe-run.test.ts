import { expect, it } from "vitest";
import { describeRun } from "./describe-run";

it.each([
  ["make run", "make-run"],
  ["make run IMG=kiln:dev", "make-run"],
  ["go run ./cmd/main.go --leader-elect", "go-run-main.go"],
  ["go run .", "go-run"],
  ["./bin/manager -v 2", "manager"],
  ["/", "command"],
])("names `%s` %s", (line, name) => {
  expect(describeRun(line.split(" "), 0).name).toBe(name);
});

it("keeps no credential of the command line", () => {
  const run = describeRun(["./manager", "--password", "hunter2hunter2", "--token=0123456789abcdef"], 0);
  expect(JSON.stringify(run)).not.toMatch(/hunter2|0123456789/);
});
