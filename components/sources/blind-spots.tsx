import type { ReactNode } from "react";
import { useServerStatus } from "@/components/api/hooks";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { followedClusters } from "@/lib/model/sight";
import { signalOf } from "./signals";

/** For a page that lists what was found in the clusters: says of each that is not fully seen what may be missing. */
export function BlindSpots(): ReactNode {
  const status = useServerStatus();
  return followedClusters(status?.clusters ?? []).map((cluster) => {
    if (cluster.sight === "reading") return null;
    const { label, icon, tone } = signalOf(cluster);
    const [first] = cluster.blindSpots;
    // The banner above has these already.
    const isSaid = first !== undefined && status?.problems.includes(first);
    return (
      <Notice key={cluster.key} tone={tone} icon={icon} title={`${cluster.name}: ${label}.`}>
        {cluster.sight === "not-reading" && "What is shown here may be out of date. "}
        {!isSaid && `${first} `}
        <Link href="/sources" className="link whitespace-nowrap">
          See all sources
        </Link>
      </Notice>
    );
  });
}
