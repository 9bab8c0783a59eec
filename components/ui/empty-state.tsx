import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** It stands for the whole page, so its title is the page's heading. */
  page?: boolean;
  actions?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, page, actions, children }: EmptyStateProps): ReactNode {
  const Heading = page ? "h1" : "p";
  return (
    <div className={`mx-auto flex max-w-lg flex-col items-center px-4 text-center ${page ? "py-28" : "py-14"}`}>
      <span className="mb-3 grid size-10 place-items-center rounded-lg border bg-surface text-muted">
        <Icon className="size-4.5" />
      </span>
      <Heading className={`font-semibold ${page ? "text-lg tracking-tight" : "text-base"}`}>{title}</Heading>
      {children && <p className="mt-1 text-pretty text-muted wrap-anywhere">{children}</p>}
      {actions && <div className="mt-4 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
