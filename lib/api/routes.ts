import type { Route } from "./route";
import { attemptRoutes } from "./routes/attempts";
import { importRoutes } from "./routes/imports";
import { incidentRoutes } from "./routes/incidents";
import { inventoryRoutes } from "./routes/inventory";
import { liveRoutes } from "./routes/live";
import { reportRoutes } from "./routes/report";
import { runRoutes } from "./routes/run";
import { sharingRoutes } from "./routes/sharing";
import { traceRoutes } from "./routes/trace";
import { triageRoutes } from "./routes/triage";

export const ROUTES: Route[] = [
  ...incidentRoutes,
  ...triageRoutes,
  ...sharingRoutes,
  ...reportRoutes,
  ...inventoryRoutes,
  ...traceRoutes,
  ...liveRoutes,
  ...attemptRoutes,
  ...importRoutes,
  ...runRoutes,
];
