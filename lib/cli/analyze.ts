import { SEVERITIES } from "@/lib/model/incident";
import { analyzeFiles } from "@/lib/pipeline/read-files";
import { analysisOf } from "@/lib/queries/unstored";
import { renderAnalysis } from "@/lib/reports/terminal";
import { createClassifier } from "@/lib/rules/classifier";
import type { RulesFlags } from "./flags";
import { inputsFrom, loadTeamRules } from "./inputs";
import { createProgress, printJson, terminalOptions } from "./output";

interface AnalyzeFlags extends RulesFlags {
  json?: boolean;
  all?: boolean;
  failOn?: "warning" | "critical";
}

export async function analyze(files: string[], { rules, json, all = false, failOn }: AnalyzeFlags): Promise<void> {
  const classifier = createClassifier(await loadTeamRules(rules));
  const progress = createProgress();
  const findings = await analyzeFiles(inputsFrom(files), { classifier, onProgress: progress.update }).finally(
    progress.end,
  );
  const analysis = analysisOf(findings);

  const threshold = failOn ? SEVERITIES.indexOf(failOn) : -1;
  if (analysis.incidents.some(({ severity }) => SEVERITIES.indexOf(severity) <= threshold)) process.exitCode = 1;
  if (json) printJson(analysis);
  else process.stdout.write(renderAnalysis(analysis, { ...terminalOptions(), all }));
}
