// A small operator for the lab. It makes real API calls, and logs, retries and elects a leader as controller-runtime does.
//
//   main.mjs platform           reconciles WebApps and Certificates
//   main.mjs config-connector   reconciles ArtifactRegistryRepositories against the stand-in in e2e/support/cloud.ts
import { certificates } from "./certificates.mjs";
import { runController } from "./controller.mjs";
import { becomeLeader } from "./leader-election.mjs";
import { log } from "./log.mjs";
import { repositories } from "./repositories.mjs";
import { webApps } from "./web-apps.mjs";

const [, , manager] = process.argv;

process.on("SIGTERM", () => process.exit(0));
log("info", "starting manager", { logger: "setup" });
if (manager === "platform") await becomeLeader(process.env.POD_NAMESPACE, "platform-operator-leader");
await Promise.all((manager === "platform" ? [webApps, certificates] : [repositories]).map(runController));
