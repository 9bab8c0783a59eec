import { incidentAddress, withQuery } from "@/components/api/addresses";

const PAGE_SIZE = 25;

export function timelinePath(id: string, params: URLSearchParams): string {
  return withQuery(`${incidentAddress(id)}/timeline`, { from: params.get("from"), to: params.get("to") });
}

export function failuresPath(id: string, params: URLSearchParams): string {
  const filters = { from: params.get("from"), to: params.get("to"), resource: params.get("resource") };
  return withQuery(`${incidentAddress(id)}/failures`, { ...filters, limit: PAGE_SIZE });
}

export function resourcesPath(id: string): string {
  return withQuery(`${incidentAddress(id)}/resources`, { limit: PAGE_SIZE });
}
