import { Cpu, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { useServerStatus } from "@/components/api/hooks";
import { buttonStyle } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { followedClusters } from "@/lib/model/sight";

export function NoControllers(): ReactNode {
  const isBlind = followedClusters(useServerStatus()?.clusters ?? []).some(({ sight }) => sight !== "reading");
  const seeSources = (
    <Link href="/sources" className={buttonStyle()}>
      See what is being read
    </Link>
  );
  return (
    <div className="card">
      {isBlind ? (
        <EmptyState icon={EyeOff} title="No controller can be seen" actions={seeSources}>
          They may run where you may not look, or where Retrace cannot read just now.
        </EmptyState>
      ) : (
        <EmptyState icon={Cpu} title="No controller is being followed" actions={seeSources}>
          In a connected cluster, Retrace finds controllers by their Leases, labels and rights. Start it with{" "}
          <code>-l SELECTOR</code> to add others.
        </EmptyState>
      )}
    </div>
  );
}
