import { Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/hooks";
import { DropZone } from "@/components/import/drop-zone";
import { LoadDemo } from "@/components/import/load-demo";
import { CodeBlock } from "@/components/ui/code-block";
import { Notice } from "@/components/ui/notice";
import { Prose } from "@/components/ui/prose";
import { SECOND } from "@/lib/model/time";

function Way({ title, text, children }: { title: string; text: string; children: ReactNode }): ReactNode {
  return (
    <section className="grid gap-x-8 gap-y-3 p-5 sm:grid-cols-[15rem_minmax(0,1fr)]">
      <div>
        <h2 className="text-base font-semibold">{title}</h2>
        <p className="mt-0.5 text-muted">{text}</p>
      </div>
      <div className="grid content-center gap-2">{children}</div>
    </section>
  );
}

/** The first page when there is no cluster to read and nothing stored. */
export function Welcome({ reasons }: { reasons: string[] }): ReactNode {
  // A connection that fails stores nothing, so no event would bring its reason.
  useApi("/status", { refetchInterval: 2 * SECOND });
  return (
    <div className="mx-auto grid max-w-3xl gap-4 sm:py-10">
      <div>
        <h1 className="text-2xl font-semibold tracking-tight">No cluster is connected</h1>
        <p className="mt-1.5 text-base text-muted">
          Retrace reads controller logs, events and conditions, and tells you what is failing, why, and what to run.
        </p>
      </div>
      {reasons.map((reason) => (
        <Notice key={reason} tone="caution" icon={Unplug}>
          <Prose text={reason} />
        </Notice>
      ))}
      <div className="card divide-y">
        <Way title="See it at work" text="A recording of a test cluster, with its failures, proofs and fixes.">
          <LoadDemo primary />
        </Way>
        <Way title="Import a file" text="A controller's log, kubectl output, or a whole support archive.">
          <DropZone />
        </Way>
        <Way title="Connect a cluster" text="Name a kubeconfig, and start Retrace again. It only ever reads.">
          <CodeBlock subject="command" text="export KUBECONFIG=path/to/your/kubeconfig" />
        </Way>
      </div>
    </div>
  );
}
