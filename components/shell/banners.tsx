"use client";

import { Disc3, TriangleAlert } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useServerStatus } from "@/components/api/hooks";
import { ImportProgressBar } from "@/components/import/import-progress";
import { Notice } from "@/components/ui/notice";

/** What colours everything on the page: Retrace is blind somewhere, is still reading, or is showing a recording. */
export function Banners(): ReactNode {
  const status = useServerStatus();
  const path = usePathname();
  if (!status || path.startsWith("/snapshots/")) return null;
  const recording = status.clusters.find(({ type }) => type === "recording");
  // Someone who came with files need not be told on every page that there is no cluster, and the welcome says it itself.
  const expectsCluster = status.viewer !== null || status.clusters.some(({ type }) => type === "cluster");
  const sumsUp = path === "/sources" || (path === "/" && status.clusters.length > 0);
  const problems = expectsCluster || sumsUp ? status.problems : [];
  return (
    <div className="mb-4 grid gap-2 empty:hidden">
      {problems.map((problem) => (
        <Notice key={problem} role="alert" tone="caution" icon={TriangleAlert}>
          {problem}
        </Notice>
      ))}
      {recording && path === "/" && (
        <Notice tone="accent" icon={Disc3} title="The demo is a recording.">
          It was made on a test cluster, with real Kubernetes and stand-ins for Config Connector and its cloud.
        </Notice>
      )}
      {status.importing && path !== "/import" && <ImportProgressBar progress={status.importing} />}
    </div>
  );
}
