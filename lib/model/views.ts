/**
 * The JSON of the API and the CLI. It is a public interface: add to it, and never rename or remove. Each type is inferred
 * from its schema in `api`, and only types leave by this file, so pages and commands do not load zod.
 */
export type * from "./api/analysis";
export type * from "./api/common";
export type * from "./api/controllers";
export type * from "./api/evidence";
export type * from "./api/imports";
export type * from "./api/incident";
export type * from "./api/lists";
export type * from "./api/live";
export type * from "./api/marks";
export type * from "./api/resource";
export type * from "./api/sharing";
export type * from "./api/sources";
export type * from "./api/status";
export type * from "./api/trace";

export const FACETS = ["cluster", "severity", "status", "cause", "namespace", "controller"] as const;
export type Facet = (typeof FACETS)[number];

export const GROUPINGS = ["cause", "resource", "controller"] as const;
export type Grouping = (typeof GROUPINGS)[number];
