import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SnapshotsView } from "@/components/share/snapshots-view";

export const metadata: Metadata = { title: "Snapshots" };

export default function SnapshotsPage(): ReactNode {
  return <SnapshotsView />;
}
