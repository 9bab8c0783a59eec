import type { ReactNode } from "react";

interface PageHeaderProps {
  title: string;
  above?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({ title, above, actions, children }: PageHeaderProps): ReactNode {
  return (
    <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-auto">
        {above && <div className="mb-1.5 flex flex-wrap items-center gap-2 text-xs text-muted">{above}</div>}
        <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {children && <div className="mt-1 max-w-3xl text-muted wrap-anywhere">{children}</div>}
      </div>
      {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}
