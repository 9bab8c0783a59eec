import type { ReactNode } from "react";

export default function OverviewPage(): ReactNode {
  return <h1>Incidents</h1>;
}
