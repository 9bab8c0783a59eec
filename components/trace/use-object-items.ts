import { ListTree, type LucideIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { liveResourceAddress, withQuery } from "@/components/api/addresses";
import { useApi, useServerStatus } from "@/components/api/hooks";
import { describeRef } from "@/lib/model/ref";
import type { FoundObject } from "@/lib/model/views";
import { objectQueriesIn } from "./object-queries";

function useObjects(query: ReturnType<typeof objectQueriesIn>[number] | undefined): FoundObject[] {
  const { data, isPlaceholderData } = useApi<{ objects: FoundObject[] }>(withQuery("/objects", { ...query }), {
    enabled: query !== undefined,
  });
  return (query && !isPlaceholderData && data?.objects) || [];
}

/** The objects whose trace the command palette offers for a text. */
export function useObjectItems(text: string): { id: string; label: string; icon: LucideIcon; run(): void }[] {
  const router = useRouter();
  const hasSeveral = (useServerStatus()?.clusters.length ?? 0) > 1;
  const [first, second] = objectQueriesIn(text);
  return [...useObjects(first), ...useObjects(second)].map(({ cluster, ref }) => {
    const href = liveResourceAddress(cluster, ref);
    const label = `Trace ${describeRef(ref)}${hasSeveral ? ` in ${cluster.name}` : ""}`;
    return { id: href, label, icon: ListTree, run: () => router.push(href) };
  });
}
