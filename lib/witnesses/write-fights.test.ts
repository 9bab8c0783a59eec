import { expect, it } from "vitest";
import { clusterOf } from "@/lib/diagnosis/fixtures/catalogue";
import { checked, incidentOf } from "@/lib/diagnosis/fixtures/incidents";
import { at, make, START } from "./fixtures/objects";
import { WriteFights } from "./write-fights";

/** The spec, and the fields that its writer then owns. */
const FIELDS = {
  replicas: (replicas) => [{ replicas }, { "f:replicas": {} }],
  image: (image) => [
    {
      containers: [
        { name: "proxy", image: "proxy" },
        { name: "web", image },
      ],
    },
    { "f:containers": { 'k:{"name":"web"}': { "f:image": {} } } },
  ],
};

function version([manager, value, subresource], second, field = "replicas") {
  const [spec, owned] = FIELDS[field](value);
  const bystander = {
    manager: "helm",
    time: at(-600),
    fieldsV1: { "f:spec": { "f:containers": { 'k:{"name":"proxy"}': {} } } },
  };
  const writer = { manager, subresource, time: at(second), fieldsV1: { "f:spec": owned } };
  const managedFields = value === undefined ? [bystander] : [bystander, writer];
  return make("apps/v1", "Deployment", "shop/web", {
    metadata: { generation: second, managedFields },
    spec: JSON.parse(JSON.stringify(spec)),
  });
}

/** Plays the writes in a circle. */
function play(writes, { every = 1, times = 60, field } = {}) {
  const entries = [];
  const fights = new WriteFights((entry) => entries.push(entry));
  for (let turn = 0; turn < times; turn++)
    fights.upsert(version(writes[turn % writes.length], turn * every, field), START + turn * every * 1000);
  return entries;
}

const FLIP = [
  ["deployer", 1],
  ["resizer", 2],
];

it("names the field and both managers within half a minute of a flip each second", () => {
  const [first] = play(FLIP);
  expect(first.message).toBe("deployer and resizer keep undoing each other's writes to spec.replicas");
  expect(first.time - START).toBeLessThan(30_000);
});

it("follows an item of a list by its name, and never shows a value", () => {
  const [first] = play(
    [
      ["a", "web:hunter1"],
      ["b", "web:hunter2"],
    ],
    { field: "image" },
  );
  expect(first.presumed.facts).toMatchObject({ field: "spec.containers[web].image", manager: "a,b" });
  expect(JSON.stringify(first)).not.toContain("hunter");
});

it("sees a deploy tool that resets an autoscaler every five minutes", () => {
  const scale = (replicas) => ["kube-controller-manager", replicas, "scale"];
  const [first] = play([["deployer", 2], scale(4), scale(7), ["deployer", 2], scale(5)], { every: 120 });
  expect(first.presumed.facts.manager).toBe("deployer,kube-controller-manager");
});

it("sees a field that is removed by someone who leaves no entry", () => {
  expect(
    play([
      ["a", 1],
      ["b", undefined],
    ])[0].presumed.facts.manager,
  ).toBe("a,an unnamed writer");
});

it.each([
  [
    "an autoscaler going up and down",
    [
      ["hpa", 2, "scale"],
      ["hpa", 5, "scale"],
    ],
    {},
  ],
  [
    "two autoscalers that hand over at zero",
    [
      ["waker", 0, "scale"],
      ["waker", 1, "scale"],
      ["hpa", 3, "scale"],
    ],
    { every: 120 },
  ],
  ["a change that is tried and rolled back twice", FLIP, { times: 6, every: 30 }],
  ["a schedule that scales by day and by night", FLIP, { every: 43_200 }],
  ["two writers who count up together", Array.from({ length: 60 }, (_, turn) => [turn % 2 ? "a" : "b", turn]), {}],
  [
    "people who deploy and roll back all day",
    [
      ["kubectl-set", 1],
      ["kubectl", 2],
    ],
    { every: 20 },
  ],
])("takes %s for no fight", (_, writes, options) => {
  expect(play(writes, options)).toEqual([]);
});

it("tells an annotation that asks for something, and is cleared, from one that is stripped at once", () => {
  const fightsAt = (every) => {
    const entries = [];
    const fights = new WriteFights((entry) => entries.push(entry));
    for (let turn = 0; turn < 60; turn++) {
      const asker = {
        manager: "ui",
        time: at(turn),
        fieldsV1: { "f:metadata": { "f:annotations": { "f:refresh": {} } } },
      };
      const metadata = turn % 2 ? { managedFields: [] } : { annotations: { refresh: "now" }, managedFields: [asker] };
      fights.upsert(make("example.com/v1", "App", "shop/web", { metadata }), START + turn * every * 1000);
    }
    return entries.length > 0;
  };
  expect([fightsAt(30), fightsAt(1)]).toEqual([false, true]);
});

it("takes a request and its answer in one annotation for no fight", () => {
  const fightsAt = (every) => {
    const entries = [];
    const fights = new WriteFights((entry) => entries.push(entry));
    for (let turn = 0; turn < 60; turn++) {
      const [manager, backup] = turn % 2 ? ["operator", "done"] : ["scheduler", "requested"];
      const managedFields = [
        { manager, time: at(turn * every), fieldsV1: { "f:metadata": { "f:annotations": { "f:backup": {} } } } },
      ];
      const metadata = { annotations: { backup }, managedFields };
      fights.upsert(make("example.com/v1", "App", "shop/web", { metadata }), START + turn * every * 1000);
    }
    return entries.length > 0;
  };
  expect([fightsAt(12), fightsAt(1)]).toEqual([false, true]);
});

it("is over only once the object itself has stood still", async () => {
  let record = incidentOf(...play(FLIP));
  const verdicts = [];
  for (const [now, lastWrite] of [
    [61, 60],
    [100, 99],
    [120, 99],
    [131, 99],
  ]) {
    record = await checked(record, clusterOf([version(FLIP[0], lastWrite)]), START + now * 1000);
    verdicts.push(record.diagnosis.verdict);
  }
  expect(verdicts).toEqual(["present", "present", "present", "recovered"]);
});
