import { Cpu } from "lucide-react";
import type { ReactNode } from "react";
import { buttonStyle } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";

export function NoControllers(): ReactNode {
  const seeSources = (
    <Link href="/sources" className={buttonStyle()}>
      See what is being read
    </Link>
  );
  return (
    <div className="card">
      <EmptyState icon={Cpu} title="No controller is being followed" actions={seeSources}>
        In a connected cluster, Retrace finds controllers by their Leases, labels and rights. Start it with{" "}
        <code>-l SELECTOR</code> to add others.
      </EmptyState>
    </div>
  );
}
