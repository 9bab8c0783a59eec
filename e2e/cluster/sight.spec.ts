import { test } from "../support/dashboard";
import { labSkipReason } from "../support/lab";
import { controllersByWorkload } from "./sight/controllers";
import { silentRouteAndRestart } from "./sight/outage";
import { limitedRights } from "./sight/rights";
import { Stage } from "./sight/stage";
import { twoClusters } from "./sight/two-clusters";

const skipReason = labSkipReason();
test.skip(skipReason !== undefined, skipReason);

const CASES = {
  "two clusters, of which one is managed and then goes down": twoClusters,
  "a silent route, a gap and a restart": silentRouteAndRestart,
  "rights in one namespace, to pods alone, and to nothing": limitedRights,
  "controllers beside kubectl": controllersByWorkload,
};

// The cases mostly wait, so they run at once. SCENARIO picks some by title.
test("pages say what Retrace can see", async ({ context, expectedErrors }) => {
  test.setTimeout(420_000);
  // A server that is restarting answers 503, and a page that lacks its icon for a moment asks for the default one.
  expectedErrors.push(/net::ERR_/, /status of 503/, /favicon\.ico/, /status of 404 .*\/api\/v1\/controller\?/);
  // A context gets its cluster's key once it is reached, and a request under its old one may be on its way.
  expectedErrors.push(/status of 404 .*\/api\/v1\/events\?cluster=context%3A/);
  const chosen = Object.entries(CASES).filter(([title]) => title.includes(process.env.SCENARIO ?? ""));
  const outcomes = await Promise.allSettled(
    chosen.map(([title, run]) => {
      const stage = new Stage(context);
      return test.step(title, () => run(stage).finally(() => stage.clear()));
    }),
  );
  const failures = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? outcome.reason : []));
  if (failures.length > 0) throw new AggregateError(failures, failures.join("\n\n"));
});
