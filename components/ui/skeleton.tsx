import type { ReactNode } from "react";

export function Skeleton(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="space-y-4 p-4 motion-safe:animate-pulse">
      {["w-3/5", "w-4/5", "w-2/5"].map((width) => (
        <div key={width} className={`h-3.5 rounded bg-hover ${width}`} />
      ))}
    </div>
  );
}
