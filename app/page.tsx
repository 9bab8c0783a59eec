import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Prefetch, type RouteProps, searchParamsOf } from "@/components/api/prefetch";
import { filtersOf, groupingOf, listPath, overviewPath } from "@/components/overview/filters";
import { OverviewView } from "@/components/overview/overview-view";

export const metadata: Metadata = { title: "Incidents · Retrace" };

export default async function OverviewPage(props: RouteProps): Promise<ReactNode> {
  const params = await searchParamsOf(props);
  const filters = filtersOf(params);
  return (
    <Prefetch answers={[overviewPath(filters)]} lists={[listPath(filters, groupingOf(params))]}>
      <OverviewView />
    </Prefetch>
  );
}
