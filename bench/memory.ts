import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../e2e/support/retrace";
import { describeRetrace, retraceOn } from "./analyze";
import { type Cost, type Figures, medianCosts } from "./measure";
import { ensurePeers } from "./tools";

const ERRORS = 100_000;
/** Makes 7 MB. */
const LISTED_RESOURCES = 91_000;

function written(name: string, lines: string[]): string {
  const path = join(temporaryFolder(), name);
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}

/** Each has an object and a missing Secret of its own. */
function distinctErrors(): string[] {
  return Array.from({ length: ERRORS }, (_, index) =>
    JSON.stringify({
      ...{ level: "error", ts: "2026-05-04T00:00:00Z", msg: "Reconciler error" },
      ...{ controller: "widget", controllerKind: "Widget", namespace: "shop", name: `w-${index}` },
      error: `Secret "s-${index}" not found`,
    }),
  );
}

function largeObject(): string[] {
  const start = `apiVersion: example.io/v1
kind: Widget
metadata:
  name: a
  namespace: shop
status:
  conditions:
  - type: Ready
    status: "False"
    reason: Failed
    message: secret "x" not found
    lastTransitionTime: "2026-01-01T00:00:00Z"
  resources:`;
  const resource = (index: number): string =>
    `  - kind: ConfigMap\n    name: c-${index}\n    namespace: shop\n    status: Synced`;
  return [start, ...Array.from({ length: LISTED_RESOURCES }, (_, index) => resource(index))];
}

export async function memory(): Promise<Figures> {
  ensurePeers();
  const files = [written("controller.log", distinctErrors()), written("widget.yaml", largeObject())];
  const [errors, object] = (await medianCosts(1, files.map(retraceOn))) as [Cost, Cost];
  return {
    "100,000 errors with distinct culprits": describeRetrace(errors),
    "One YAML object of 7 MB": describeRetrace(object),
  };
}
