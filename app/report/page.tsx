import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch, type RouteProps, searchParamsOf } from "@/components/api/prefetch";
import { reportPath } from "@/components/report/report-path";
import { ReportView } from "@/components/report/report-view";

export const metadata: Metadata = { title: "Report" };

export default async function ReportPage(props: RouteProps): Promise<ReactNode> {
  return (
    <Prefetch answers={[reportPath(await searchParamsOf(props))]}>
      <ReportView />
    </Prefetch>
  );
}
