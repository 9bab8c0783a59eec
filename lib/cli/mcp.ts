import { Readable } from "node:stream";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createClassifier } from "@/lib/causes/classifier";
import { loadTargets } from "@/lib/cluster/kubeconfig";
import { inspectCluster } from "@/lib/collector/inspect";
import { inspectFiles } from "@/lib/collector/inspect-files";
import type { Answers } from "@/lib/mcp/answers";
import { clusterAnswers } from "@/lib/mcp/cluster-answers";
import { remoteAnswers } from "@/lib/mcp/remote-answers";
import { createMcpServer } from "@/lib/mcp/server";
import { UserError } from "@/lib/model/errors";
import { analyzeFiles } from "@/lib/pipeline/read-files";
import { analysisOf } from "@/lib/queries/unstored";
import type { Classifier } from "@/lib/rules/classifier";
import { inputsFrom, loadTeamRules } from "./inputs";
import { type AskingFlags, diagnoseObject, diagnosisIn, remoteOf, targetOf } from "./why";

export async function mcp(flags: AskingFlags): Promise<void> {
  const classifier = createClassifier(await loadTeamRules(flags.rules));
  const answers = await answersFor(flags, classifier);
  const server = createMcpServer(answers, async (text) =>
    analysisOf(await analyzeFiles([{ name: "the text", stream: Readable.from([Buffer.from(text)]) }], { classifier })),
  );
  await server.connect(new StdioServerTransport());
}

async function answersFor(flags: AskingFlags, classifier: Classifier): Promise<Answers> {
  const remote = remoteOf(flags);
  if (remote) return remoteAnswers(remote);
  if (!flags.from) return fromKubeconfig(flags, classifier);
  if (flags.from.includes("-")) throw new UserError("The assistant speaks on standard input, so --from needs a file.");
  const findings = await analyzeFiles(inputsFrom(flags.from), { classifier });
  return clusterAnswers(
    () => inspectFiles(findings),
    async (object) => diagnosisIn(await inspectFiles(findings, { classifier, object }), object),
  );
}

/** The kubeconfig is read for each question, since an assistant outlasts logins and changes of context. */
function fromKubeconfig(flags: AskingFlags, classifier: Classifier): Answers {
  // A bad --kubeconfig or --context stops here. With no kubeconfig at all, text can still be analyzed.
  loadTargets({ kubeconfig: flags.kubeconfig, contexts: flags.context ? [flags.context] : [] });
  return clusterAnswers(
    async () => inspectCluster(targetOf(flags), { classifier, lookBack: flags.since }),
    (object) => diagnoseObject(object, flags),
  );
}
