import { BookOpen, type LucideIcon } from "lucide-react";
import { useRouter } from "next/navigation";
import { useApi } from "@/components/api/hooks";
import { causeLabel } from "@/components/incidents/signals";
import type { CauseInfo } from "@/lib/model/finding";
import { causesNamed } from "./find-causes";

/** The causes that the command palette offers for a text. */
export function useCauseItems(text: string): { id: string; label: string; icon: LucideIcon; run(): void }[] {
  const router = useRouter();
  const causes = useApi<{ causes: CauseInfo[] }>("/causes").data?.causes ?? [];
  return (text ? causesNamed(causes, text) : []).map(({ id, title }) => {
    const href = `/causes#${encodeURIComponent(id)}`;
    return { id: href, label: `${causeLabel(id)}: ${title}`, icon: BookOpen, run: () => router.push(href) };
  });
}
