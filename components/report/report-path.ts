import { type Query, withQuery } from "@/components/api/addresses";

/** The API's path for the report that a page's address asks for. */
export function reportPath(params: Pick<URLSearchParams, "get" | "getAll">, more: Query = {}): string {
  return withQuery("/report", {
    since: params.get("since"),
    cluster: params.getAll("cluster"),
    mask: params.get("mask"),
    ...more,
  });
}
