import type { ReactNode } from "react";
import type { Permission } from "@/lib/model/finding";

export function Permissions({ permissions = [] }: { permissions?: Permission[] }): ReactNode {
  // One denial is spelled out in the error itself.
  if (permissions.length < 2) return null;
  const verbsByTarget = new Map<string, Set<string>>();
  for (const { verb, resource, group, namespace } of permissions) {
    const target = `${resource}${group ? ` (${group})` : ""} ${namespace ? `in ${namespace}` : "cluster-wide"}`;
    verbsByTarget.set(target, new Set(verbsByTarget.get(target)).add(verb));
  }
  return (
    <section aria-label="Everything that was denied" className="border-t px-4 py-3">
      <h3 className="caption mb-2">Everything that was denied</h3>
      <ul className="grid gap-1 text-soft wrap-anywhere">
        {[...verbsByTarget].map(([target, verbs]) => (
          <li key={target}>
            <span className="font-medium text-ink">{[...verbs].join(", ")}</span> {target}
          </li>
        ))}
      </ul>
    </section>
  );
}
