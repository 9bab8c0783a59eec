import type { Metadata } from "next";
import type { ReactNode } from "react";
import { snapshotAddress } from "@/components/api/addresses";
import { type RouteProps, readSubject } from "@/components/api/prefetch";
import { SnapshotView } from "@/components/share/snapshot-view";
import type { IncidentReport } from "@/lib/model/views";

async function reportOf({ params }: RouteProps): Promise<IncidentReport> {
  const report = await readSubject<IncidentReport>(snapshotAddress((await params).id));
  if (!report) throw new Error("The snapshot could not be read.");
  return report;
}

export async function generateMetadata(props: RouteProps): Promise<Metadata> {
  return { title: `Snapshot: ${(await reportOf(props)).incident.title}` };
}

export default async function SnapshotPage(props: RouteProps): Promise<ReactNode> {
  return <SnapshotView id={(await props.params).id} report={await reportOf(props)} />;
}
