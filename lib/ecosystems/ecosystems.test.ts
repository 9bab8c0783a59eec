import { describe, expect, it } from "vitest";
import { clusterOf } from "@/lib/diagnosis/fixtures/catalogue";
import { refOf } from "@/lib/model/cluster";
import { describeRef } from "@/lib/model/ref";
import { ECOSYSTEMS, ecosystemOfKind, ecosystemOfObject, managerOf } from ".";
import { sample } from "./ecosystem";
import { healthOf } from "./health";

/** Writes a step as a merge patch would. */
function write(object, { path, value }) {
  let parent = object;
  for (const key of path.slice(0, -1)) parent = parent[key] ??= {};
  parent[path.at(-1)] = value ?? undefined;
}

it("has one entry for each id", () => {
  expect(new Set(ECOSYSTEMS.map(({ id }) => id)).size).toBe(ECOSYSTEMS.length);
});

it("takes nobody else's group, finalizer or label for a product's", () => {
  expect(ecosystemOfKind({ group: "clusterconfig.azure.com", kind: "FluxConfig" })).toBeUndefined();
  expect(ecosystemOfKind({ kind: "Secret" }, ["finalizer.managedresource.crossplane.io"]).id).toBe("kubernetes");
  const labels = { "app.kubernetes.io/instance": "shop" };
  expect(managerOf(sample("apps/v1", "Deployment", { metadata: { labels } }))).toBeUndefined();
});

describe.each(ECOSYSTEMS)("$id", (ecosystem) => {
  it("has a sample of each thing that it reads from objects", () => {
    const shown = { health: "health", deletion: "effect", links: "links", edges: "edges", managerOf: "manager" };
    const unsampled = Object.entries(shown).filter(
      ([part, key]) => ecosystem[part] && !ecosystem.samples.some((one) => key in one),
    );
    expect(unsampled).toEqual([]);
  });

  it.each(ecosystem.samples)("reads $about", async ({ about: _, object, beside = [], ...expected }) => {
    const ref = refOf(object);
    if (!expected.manager) expect(ecosystemOfObject(object)).toBe(ecosystem);
    expect({
      health: healthOf(object).state,
      effect: (await ecosystem.deletion?.(ref)?.read(object, clusterOf(beside)))?.effect,
      retry: ecosystem.retry?.({ ref, object, error: "" }),
      links: ecosystem.links?.(object),
      edges: Object.values(ecosystem.edges?.(object) ?? {})
        .flat()
        .map(({ relation, to }) => `${relation} ${to.name ? describeRef(to) : to.kind}`),
      manager: managerOf(object)?.description,
    }).toMatchObject(expected);
  });

  const protectable = ecosystem.samples.filter(
    ({ object, effect }) => effect === "destroys" && ecosystem.deletion(refOf(object)).protection,
  );
  it.each(protectable)("protects $about, whether it was read or not", async (one) => {
    const deletion = ecosystem.deletion(refOf(one.object));
    const { protection = deletion.protection } = await deletion.read(one.object, clusterOf(one.beside ?? []));
    for (const steps of [protection, deletion.protection]) {
      const { object, beside = [] } = structuredClone(one);
      for (const step of steps) write(step.on ? beside.find(({ kind }) => kind === step.on.kind) : object, step);
      expect(await deletion.read(object, clusterOf(beside))).toMatchObject({ effect: "keeps" });
    }
  });
});
