import clsx from "clsx";
import type { ReactNode } from "react";

interface PanelProps {
  title: string;
  id?: string;
  /** Quiet text after the title. */
  note?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Panel({ title, id, note, actions, className, children }: PanelProps): ReactNode {
  return (
    <section id={id} aria-label={title} className={clsx("card", className)}>
      <div className="flex min-h-10.5 flex-wrap items-center gap-x-2.5 gap-y-1 border-b py-1.5 pr-2 pl-4">
        <h2 className="font-semibold">{title}</h2>
        {note && <span className="min-w-0 text-xs text-muted tabular-nums">{note}</span>}
        {actions && <div className="ml-auto flex min-w-0 flex-wrap items-center gap-1">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

/** What a panel says when it has nothing to list. */
export function PanelMessage({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-4 py-5 text-muted">{children}</p>;
}

/** A table that scrolls sideways on a narrow screen, by keyboard too. */
export function Table({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className="data-table">
        {children}
      </table>
    </div>
  );
}

/** A stack of panels, with a narrower one beside it where there is room. */
export function Columns({ aside, children }: { aside: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_23rem]">
      <div className="grid grid-cols-1 gap-4">{children}</div>
      <div className="grid grid-cols-1 gap-4">{aside}</div>
    </div>
  );
}
