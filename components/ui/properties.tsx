import type { ReactNode } from "react";

/** Rows without a value are left out. */
export function Properties({ rows }: { rows: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="grid grid-cols-[6.5rem_minmax(0,1fr)] gap-x-3 gap-y-2 p-4">
      {rows
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
