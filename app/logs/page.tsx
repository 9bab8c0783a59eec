import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch } from "@/components/api/prefetch";
import { LogsView } from "@/components/live/logs-view";

export const metadata: Metadata = { title: "Logs" };

export default function LogsPage(): ReactNode {
  return (
    <Prefetch answers={["/controllers", "/sources"]}>
      <LogsView />
    </Prefetch>
  );
}
