"use client";

import type { ReactNode } from "react";
import { controllerAddress, logsAddress } from "@/components/api/addresses";
import { useApi } from "@/components/api/hooks";
import { Loaded } from "@/components/api/loaded";
import { BlindSpots } from "@/components/sources/blind-spots";
import { Link } from "@/components/ui/link";
import { formatCount, sum } from "@/components/ui/numbers";
import { PageHeader } from "@/components/ui/page-header";
import { Table } from "@/components/ui/panel";
import { SteadyArea, useSteadyRows } from "@/components/ui/steady-rows";
import { isCommand } from "@/lib/model/command";
import type { ControllerSummary } from "@/lib/model/views";
import { NoControllers } from "./no-controllers";
import { unreadyAddress } from "./unready";

const addressOf = (controller: ControllerSummary): string => controllerAddress(controller.cluster, controller);

function Count({ value, alarming }: { value: number; alarming?: boolean }): ReactNode {
  const emphasis = alarming ? "font-semibold text-danger" : "";
  return <td className={`text-right tabular-nums ${value > 0 ? emphasis : "text-muted"}`}>{formatCount(value)}</td>;
}

function Row({ controller }: { controller: ControllerSummary }): ReactNode {
  const { name, namespace, cluster, replicas, kind, ready, desired, images } = controller;
  const readiness = isCommand(controller) ? "No pods" : `${ready} of ${desired}`;
  const unready = unreadyAddress(controller);
  return (
    <tr className="hover:bg-inset *:align-middle!">
      <td className="min-w-56 wrap-anywhere">
        <Link data-row href={addressOf(controller)} className="text-base font-medium hover:underline">
          {name}
        </Link>
        <p className="text-xs text-muted">{`${kind} in ${namespace}`}</p>
      </td>
      <Count value={controller.openIncidents} alarming />
      <Count value={controller.failuresLastHour} />
      <Count value={sum(replicas.map(({ restarts }) => restarts))} />
      <td className={`whitespace-nowrap tabular-nums ${ready < desired ? "font-semibold text-danger" : ""}`}>
        {unready ? (
          <Link href={unready} title="See why" className="underline decoration-dotted underline-offset-4">
            {readiness}
          </Link>
        ) : (
          readiness
        )}
      </td>
      <td className="min-w-56 font-mono text-xs text-soft wrap-anywhere">
        {images.map((image, index) => (
          <p key={image} className={index > 0 ? "text-muted" : undefined}>
            {image}
          </p>
        ))}
      </td>
      <td className="text-soft">{cluster.name}</td>
      <td className="text-right">
        <Link href={logsAddress(cluster, controller)} aria-label={`Logs of ${name}`} className="link">
          Logs
        </Link>
      </td>
    </tr>
  );
}

function ControllerTable({ controllers }: { controllers: ControllerSummary[] }): ReactNode {
  const { rows } = useSteadyRows(controllers, { request: "", keyOf: addressOf, refresh: (_, latest) => latest });
  if (rows.length === 0) return <NoControllers />;
  return (
    <div className="card overflow-clip">
      <Table label="Controllers">
        <thead>
          <tr>
            <th>Controller</th>
            <th className="text-right">Open incidents</th>
            <th className="text-right">Failures, last hour</th>
            <th className="text-right">Restarts</th>
            <th>Ready</th>
            <th>Images</th>
            <th>Cluster</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {rows.map((controller) => (
            <Row key={addressOf(controller)} controller={controller} />
          ))}
        </tbody>
      </Table>
    </div>
  );
}

export function ControllersView(): ReactNode {
  const query = useApi<{ controllers: ControllerSummary[] }>("/controllers");
  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader title="Controllers">The workloads whose logs Retrace follows.</PageHeader>
      <BlindSpots />
      <SteadyArea>
        <Loaded query={query}>{({ controllers }) => <ControllerTable controllers={controllers} />}</Loaded>
      </SteadyArea>
    </div>
  );
}
