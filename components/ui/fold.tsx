import { ChevronRight } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { toggled, updateUrl } from "@/components/ui/url-state";

interface FoldProps {
  /** Its name in the URL's `open` parameter. */
  id: string;
  summary: ReactNode;
  children: ReactNode;
}

/** A row that opens into a list. */
export function Fold({ id, summary, children }: FoldProps): ReactNode {
  const opened = useSearchParams().getAll("open");
  const open = opened.includes(id);
  return (
    <div>
      <button
        data-row
        type="button"
        aria-expanded={open}
        onClick={() => updateUrl({ open: toggled(opened, id) }, { replace: true })}
        className="group flex min-h-10.5 w-full items-center gap-3 px-4 py-2 text-left -outline-offset-2 hover:bg-inset aria-expanded:bg-inset"
      >
        <ChevronRight className="size-4 text-muted transition-transform group-aria-expanded:rotate-90" />
        {summary}
      </button>
      {open && <div className="border-t">{children}</div>}
    </div>
  );
}
