import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/components/api/prefetch";
import { SourcesView } from "@/components/sources/sources-view";

export const metadata: Metadata = { title: "Sources" };

export default function SourcesPage(): ReactNode {
  return (
    <Prefetch answers={["/sources"]}>
      <SourcesView />
    </Prefetch>
  );
}
