import clsx from "clsx";
import { ChevronRight, Crosshair } from "lucide-react";
import { type ReactNode, useState } from "react";
import { incidentAddress, liveResourceAddress } from "@/components/api/addresses";
import { LiveLink, ResourceName } from "@/components/incidents/resource-link";
import { Ago, Time } from "@/components/time/time";
import { Badge, SignalIcon } from "@/components/ui/badge";
import { LongText } from "@/components/ui/long-text";
import { counted } from "@/components/ui/numbers";
import { refKey } from "@/lib/model/ref";
import { branchesOf } from "@/lib/model/trace-nodes";
import type { ClusterLabel, TraceNode } from "@/lib/model/views";
import { TRACE_SIGNALS } from "./signals";

const ATTEMPTS = { failed: "last failed", reconciled: "last reconciled", reported: "last reported on" };

interface NodeProps {
  node: TraceNode;
  parent?: TraceNode;
  cluster: ClusterLabel;
}

function Facts({ node: { state, since, lastAttempt, incident, repeated } }: Pick<NodeProps, "node">): ReactNode {
  return (
    <p className="flex flex-wrap gap-x-3 text-xs/5 text-muted empty:hidden">
      {since && state !== "waiting" && (
        <span>
          since <Time at={since} />
        </span>
      )}
      {lastAttempt && (
        <span>
          {ATTEMPTS[lastAttempt.outcome]} <Ago at={lastAttempt.at} />
        </span>
      )}
      {incident && <LiveLink href={incidentAddress(incident.id)}>Incident: {incident.title}</LiveLink>}
      {repeated && <span>shown in full where it first occurs</span>}
    </p>
  );
}

function Row({ node, parent, cluster }: NodeProps): ReactNode {
  const { ref, relation, inferred, state, summary, message, notes, onPath, children } = node;
  const isBlocker = onPath && !children.some((child) => child.onPath);
  const name = (
    <ResourceName resource={ref.namespace === parent?.ref.namespace ? { ...ref, namespace: undefined } : ref} />
  );
  const hasPage = parent && state !== "missing" && state !== "unread";
  return (
    <div data-state={state} className={clsx("flex gap-2 rounded-md px-1.5 py-1", isBlocker && "bg-inset")}>
      <SignalIcon {...TRACE_SIGNALS[state]} className="mt-[3px] shrink-0" />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p>
          {relation && <span className="text-muted">{`${relation}${inferred ? " (inferred)" : ""} `}</span>}
          <span className="font-medium">
            {hasPage ? <LiveLink href={liveResourceAddress(cluster, ref)}>{name}</LiveLink> : name}
          </span>
          <span className="text-soft">{`${parent ? ", which" : ""} ${summary} `}</span>
          {isBlocker && <Badge label="Blocker" icon={Crosshair} tone="danger" />}
        </p>
        {message && state !== "ready" && (
          <p className="font-mono text-xs/5 text-soft">
            <LongText text={message} limit={200} />
          </p>
        )}
        <Facts node={node} />
        {notes.map((note) => (
          <p key={note} className="text-xs/5 text-caution">
            {note}
          </p>
        ))}
      </div>
    </div>
  );
}

function Branches({ nodes, ...place }: { nodes: TraceNode[] } & Omit<NodeProps, "node">): ReactNode {
  return nodes.map((node) => <Branch key={`${node.ref.group}/${refKey(node.ref)}`} node={node} {...place} />);
}

/** Its rows are made only once it is opened, since a healthy tree can have hundreds. */
function Folded({ label, ...branches }: { label: string } & Parameters<typeof Branches>[0]): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (branches.nodes.length === 0) return null;
  return (
    <li>
      <button
        data-row
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="flex min-h-7 items-center gap-2 rounded-md px-1.5 text-left text-muted hover:bg-hover"
      >
        <ChevronRight className={clsx("size-4 shrink-0 transition-transform", isOpen && "rotate-90")} />
        {label}
      </button>
      {isOpen && (
        <ul>
          <Branches {...branches} />
        </ul>
      )}
    </li>
  );
}

function Branch({ node, parent, cluster }: NodeProps): ReactNode {
  const { shown, more, rest } = branchesOf(node);
  const isAllReady = rest.every(({ state }) => state === "ready");
  const place = { parent: node, cluster };
  return (
    <li>
      <Row node={node} parent={parent} cluster={cluster} />
      {node.children.length > 0 && (
        <ul className="ml-1.5 border-l pl-0.5 sm:ml-3.5 sm:pl-2.5">
          <Branches nodes={shown} {...place} />
          <Folded label={`${counted(more.length, "more object")} not ready`} nodes={more} {...place} />
          <Folded
            label={`${counted(rest.length, "object")} ${isAllReady ? "ready" : "not in the way"}`}
            nodes={rest}
            {...place}
          />
        </ul>
      )}
    </li>
  );
}

export function TraceTree({ root, cluster }: { root: TraceNode; cluster: ClusterLabel }): ReactNode {
  return (
    <ul aria-label="What it waits for">
      <Branch node={root} cluster={cluster} />
    </ul>
  );
}
