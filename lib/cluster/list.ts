import type { ApiResource, KubeObject } from "@/lib/model/cluster";
import { MINUTE } from "@/lib/model/time";
import { resourcePath } from "./paths";
import type { Transport } from "./transport";

const PAGE_SIZE = 500;

export interface Selection {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  metadataOnly?: boolean;
}

interface Page {
  items: KubeObject[];
  resourceVersion: string;
}

interface ListBody {
  metadata?: { resourceVersion?: string; continue?: string };
  items?: KubeObject[] | null;
}

export function acceptMetadata(as: "PartialObjectMetadata" | "PartialObjectMetadataList"): string {
  return `application/json;as=${as};g=meta.k8s.io;v=v1,application/json`;
}

/** List items come without a kind, and metadata-only objects with the wrong one. */
export function withKind(object: KubeObject, { group, version, kind }: ApiResource): KubeObject {
  object.apiVersion = group ? `${group}/${version}` : version;
  object.kind = kind;
  return object;
}

export async function* listPages(
  transport: Transport,
  resource: ApiResource,
  { namespace, labelSelector, fieldSelector, metadataOnly, limit = PAGE_SIZE }: Selection & { limit?: number },
  signal?: AbortSignal,
): AsyncGenerator<Page> {
  const accept = metadataOnly ? acceptMetadata("PartialObjectMetadataList") : undefined;
  let next: string | undefined;
  do {
    const query = { labelSelector, fieldSelector, limit: Math.min(limit, PAGE_SIZE), continue: next };
    const path = resourcePath(resource, { namespace }, query);
    const { metadata, items } = await transport.json<ListBody>(path, { accept, signal, answerTimeout: MINUTE / 2 });
    next = metadata?.continue;
    yield {
      items: (items ?? []).map((item) => withKind(item, resource)),
      resourceVersion: metadata?.resourceVersion ?? "",
    };
  } while (next);
}
