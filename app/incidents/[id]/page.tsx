import type { Metadata } from "next";
import type { ReactNode } from "react";
import { incidentAddress } from "@/components/api/addresses";
import { Prefetch, type RouteProps, readSubject, searchParamsOf } from "@/components/api/prefetch";
import { IncidentView } from "@/components/incident/incident-view";
import { failuresPath, timelinePath } from "@/components/incident/paths";
import type { IncidentDetail } from "@/lib/model/views";

export async function generateMetadata({ params }: RouteProps): Promise<Metadata> {
  const incident = await readSubject<IncidentDetail>(incidentAddress((await params).id));
  return { title: incident?.title };
}

export default async function IncidentPage(props: RouteProps): Promise<ReactNode> {
  const { id: linked } = await props.params;
  const params = await searchParamsOf(props);
  // An old link may carry an id that is now another's alias.
  const id = (await readSubject<IncidentDetail>(incidentAddress(linked)))?.id ?? linked;
  return (
    <Prefetch answers={[incidentAddress(id), timelinePath(id, params)]} lists={[failuresPath(id, params)]}>
      <IncidentView key={id} id={id} />
    </Prefetch>
  );
}
