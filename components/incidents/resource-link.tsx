import { createContext, type ReactNode, use } from "react";
import { resourceAddress } from "@/components/api/addresses";
import { Link } from "@/components/ui/link";
import { qualifiedName, type Ref } from "@/lib/model/ref";
import type { ClusterLabel } from "@/lib/model/views";

/** True in a snapshot, whose names may be masked and whose subjects may have expired, so that it links to nothing. */
export const Frozen = createContext(false);

export function LiveLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  if (use(Frozen)) return children;
  return (
    <Link href={href} className="underline decoration-line-strong underline-offset-3 hover:decoration-accent">
      {children}
    </Link>
  );
}

export function ResourceName({ resource }: { resource: Ref }): ReactNode {
  return (
    <>
      {resource.kind && <span className="text-muted">{resource.kind} </span>}
      {qualifiedName(resource)}
    </>
  );
}

export function ResourceLink({ cluster, resource }: { cluster: ClusterLabel | null; resource: Ref }): ReactNode {
  return (
    <LiveLink href={resourceAddress(cluster, resource)}>
      <ResourceName resource={resource} />
    </LiveLink>
  );
}
