import { expect, it } from "vitest";
import { createClassifier } from "../classifier";
import { entryOf } from "../fixtures/wordings";

const LIBRARY = "/go/pkg/mod/sigs.k8s.io/controller-runtime@v0.24.1/pkg/internal/controller/controller.go:494";

function classify(text, ...files) {
  const continuation = files.map((file) => `pkg.call()\n\t${file} +0x1`).join("\n");
  return createClassifier().classify(entryOf({ text, continuation }));
}

it("places a crash in the controller's code, past all of Go's runtime, and remembers the place that gave its old id", () => {
  for (const root of ["/usr/local/go/src/", ""]) {
    const runtime = [`${root}runtime/panic.go:860`, `${root}internal/runtime/maps/runtime_faststr.go:265`];
    expect(classify("panic: assignment to entry in nil map", ...runtime, "/app/site/apply.go:7")).toMatchObject({
      facts: { location: "site/apply.go:7" },
      former: { cause: "panic", template: "panic at maps/runtime_faststr.go:265" },
    });
  }
});

it("does not place a recovered panic where it was logged, which is the same for every panic", () => {
  const { facts, former } = classify("panic: assignment to entry in nil map [recovered]", LIBRARY);
  expect(facts.location).toBeUndefined();
  expect(former.template).toBe("panic at controller/controller.go:494");
});
