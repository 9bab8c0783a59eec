import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { createClassifier } from "@/lib/causes/classifier";
import { readBaseline } from "@/lib/ci/baseline";
import type { Documents } from "@/lib/ci/documents";
import { excuseFor, withBaseline, withIncidents, withVariants } from "@/lib/ci/gate";
import { hotLoopReports, LoopsInFiles } from "@/lib/ci/hot-loop-incidents";
import { Variants } from "@/lib/ci/variants";
import { UserError } from "@/lib/model/errors";
import { analyzeFiles } from "@/lib/pipeline/read-files";
import { analysisOf, reportsOf } from "@/lib/queries/unstored";
import { renderAnalysis } from "@/lib/reports/terminal";
import type { GateFlags, RulesFlags } from "./flags";
import { inputsFrom, interruptibleStdin, loadTeamRules } from "./inputs";
import { createProgress, printError, printJsonInParts, terminalOptions } from "./output";

const INTERRUPTED = "Standard input was read only until the interrupt.";

interface AnalyzeFlags extends RulesFlags, GateFlags, Documents {
  json?: boolean;
  all?: boolean;
  hotLoops?: boolean;
  mask?: boolean;
}

export async function analyze(files: string[], flags: AnalyzeFlags): Promise<void> {
  const {
    all = false,
    failOn,
    baseline,
    writeBaseline,
    hotLoops = Boolean(failOn ?? baseline ?? writeBaseline),
  } = flags;
  // Left to itself, V8 lets the heap reach four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=15");
  const outputs = outputsOf(flags, files);
  const known = baseline === undefined ? undefined : await readBaseline(baseline);
  const detector = hotLoops ? new LoopsInFiles() : undefined;
  const variants = new Variants();
  const classifier = createClassifier(await loadTeamRules(flags.rules));
  const progress = createProgress();
  const stdin = files.includes("-") ? interruptibleStdin() : undefined;
  const findings = await analyzeFiles(inputsFrom(files, stdin?.stream), {
    classifier,
    onFailure: (baseline ?? writeBaseline ?? flags.json) ? variants.note : undefined,
    // A test run has failed if anything in it did, however it ended.
    countsEnded: Boolean(failOn ?? baseline ?? writeBaseline),
    keepsEvidence: outputs.length > 0,
    surroundings: flags.html !== undefined,
    onProgress: progress.update,
    onLine: detector && ((line) => detector.read(line)),
  }).finally(progress.end);
  if (stdin?.wasInterrupted()) findings.unread.push(INTERRUPTED);
  // The input's streams hold on to all that reading needed until their last callbacks have run.
  await setImmediate();

  const loops = hotLoopReports(detector?.loops() ?? [], Date.now());
  const found = withIncidents(
    analysisOf(findings),
    loops.map(({ incident }) => incident),
  );
  const analysis = known ? withBaseline(found, known, variants) : found;
  if (failOn && analysis.incidents.some((incident) => !excuseFor(incident, failOn))) process.exitCode = 1;

  if (outputs.length > 0) {
    const listed = analysis.incidents.filter(({ severity }) => all || severity !== "noise");
    const reports = reportsOf(listed, findings).map((report) => ({
      ...report,
      failures: loops.find(({ incident }) => incident.id === report.incident.id)?.failures ?? report.failures,
    }));
    await (await import("@/lib/ci/documents")).writeDocuments(reports, variants, findings, flags);
  }
  if (flags.json) printJsonInParts(withVariants(analysis, variants), "incidents");
  else process.stdout.write(renderAnalysis(analysis, { ...terminalOptions(), all }));

  const [gap] = analysis.unread;
  if (gap !== undefined && (failOn ?? writeBaseline)) {
    const outcome = writeBaseline ? "no baseline was written" : "the run cannot pass";
    // Not thrown, since exiting at once would cut off the output.
    printError(`The input was not read in full, so ${outcome}: ${gap}`);
    process.exitCode = 2;
  }
}

function outputsOf(
  { markdown, html, junit, baseline, writeBaseline, rules, mask }: AnalyzeFlags,
  inputs: string[],
): string[] {
  if (mask && !(markdown ?? html ?? junit)) {
    throw new UserError("--mask applies to the files of --markdown, --html and --junit; add one of them.");
  }
  const outputs = [markdown, html, junit, writeBaseline].filter((path) => path !== undefined);
  // A baseline may be brought up to date in place.
  const isRewritten = baseline && writeBaseline && resolve(baseline) === resolve(writeBaseline);
  const read = [...inputs, rules, isRewritten ? undefined : baseline].filter((path) => path !== undefined);
  const taken = new Set(read.map((path) => resolve(path)));
  for (const path of outputs) {
    if (taken.has(resolve(path)))
      throw new UserError(`${path} is already an input or an output; give another file to write.`);
    taken.add(resolve(path));
  }
  return outputs;
}
