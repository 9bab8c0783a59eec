import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { call, ignoreNotFound, LEASES, pathOf } from "./api.mjs";
import { recordEvent } from "./events.mjs";
import { log } from "./log.mjs";

const DURATION_SECONDS = 15;
const RENEW_DEADLINE = 10_000;
const RETRY_PERIOD = 2000;
const identity = `${process.env.POD_NAME}_${randomUUID()}`;

/** client-go's algorithm: resolves once this replica leads, and ends the process when it no longer does. */
export async function becomeLeader(namespace, name) {
  const path = pathOf(LEASES, namespace, name);
  let observed = { record: "", at: 0 };
  let lease;

  async function tryToHold() {
    const now = new Date().toISOString().replace("Z", "000Z");
    const mine = { holderIdentity: identity, leaseDurationSeconds: DURATION_SECONDS, renewTime: now };
    lease = await call("GET", path).catch(ignoreNotFound);
    if (!lease) {
      const spec = { ...mine, acquireTime: now, leaseTransitions: 0 };
      lease = await call("POST", pathOf(LEASES, namespace), { metadata: { name }, spec });
      return true;
    }
    const { spec } = lease;
    if (JSON.stringify(spec) !== observed.record) observed = { record: JSON.stringify(spec), at: Date.now() };
    const isMine = spec.holderIdentity === identity;
    if (!isMine && spec.holderIdentity && Date.now() < observed.at + spec.leaseDurationSeconds * 1000) return false;
    const handover = isMine ? {} : { acquireTime: now, leaseTransitions: (spec.leaseTransitions ?? 0) + 1 };
    await call("PUT", path, { ...lease, spec: { ...spec, ...mine, ...handover } });
    return true;
  }

  const holds = () => tryToHold().catch(() => false);
  const announce = (what) =>
    recordEvent(lease, identity, { type: "Normal", reason: "LeaderElection", message: `${identity} ${what}` });

  async function keepRenewing() {
    for (let renewedAt = Date.now(); Date.now() - renewedAt < RENEW_DEADLINE; await sleep(RETRY_PERIOD))
      if (await holds()) renewedAt = Date.now();
    log("info", `failed to renew lease ${namespace}/${name}: context deadline exceeded`);
    if (lease) await announce("stopped leading");
    log("error", "problem running manager", { logger: "setup", error: "leader election lost" });
    process.exit(1);
  }

  log("info", `attempting to acquire leader lease ${namespace}/${name}...`);
  while (!(await holds())) await sleep(RETRY_PERIOD);
  log("info", `successfully acquired lease ${namespace}/${name}`);
  await announce("became leader");
  void keepRenewing();
}
