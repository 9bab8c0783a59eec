import type { ReactNode } from "react";

export function Kbd({ children }: { children: string }): ReactNode {
  return (
    <kbd className="inline-grid h-4.5 min-w-4.5 place-items-center rounded border bg-inset px-1 font-sans text-2xs text-muted">
      {children}
    </kbd>
  );
}
