import { expect } from "@playwright/test";
import { usurp } from "../../support/faults";
import { lab } from "../../support/lab";
import { runFix } from "./dashboard";
import type { Scenarios, Stage } from "./stage";

async function takeOver(stage: Stage, namespace: string, name: string): Promise<void> {
  const holder = `$(kubectl -n ${namespace} get lease ${name} -o 'jsonpath={.spec.holderIdentity}')`;
  stage.defer(() =>
    lab.shell(
      `[[ ${holder} != other-replica ]] || kubectl -n ${namespace} patch lease ${name} -p '{"spec":{"holderIdentity":""}}'`,
    ),
  );
  await usurp(namespace, name);

  const lost = await stage.dashboard.find({ cause: "leadership-lost", culprit: name });
  const held = await stage.dashboard.find({ cause: "lease-held", culprit: name, on: `Lease/${namespace}/${name}` });
  await held.check("confirmed", /other-replica/);
  expect(await held.read()).toMatchObject({ severity: "critical", status: "failing" });

  const release = await held.fix(/holderIdentity/);
  expect(release.risk).toBe("destructive");
  await runFix(release);
  await held.status("recovered");
  await lost.status("recovered");
}

export const leases: Scenarios = {
  "the controller manager loses its Lease to a holder that is not there": (stage) =>
    takeOver(stage, "kube-system", "kube-controller-manager"),
  "so does an operator with a standby": (stage) => takeOver(stage, "platform-system", "platform-operator-leader"),
};
