import { expect, it } from "vitest";
import { objectQueriesIn } from "./object-queries";

const web = { kind: "deploy", namespace: "shop", name: "web" };

it.each([
  ["web", [{ name: "web" }]],
  ["deploy/web -n shop", [web]],
  ["--namespace=shop deploy web", [web]],
  ["deploy shop/web", [web]],
  [
    "shop/web",
    [
      { kind: "shop", name: "web" },
      { namespace: "shop", name: "web" },
    ],
  ],
  ["sc//fast", [{ kind: "sc", name: "fast" }]],
  ["why is the web failing", []],
  ["", []],
])("reads %j", (text, queries) => {
  expect(objectQueriesIn(text)).toEqual(queries);
});
