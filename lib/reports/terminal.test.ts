import { execFileSync } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { deployment, PODS, traceFirst } from "@/lib/trace/fixtures/cluster";
import { reportQuoting, sampleIncident } from "./fixtures/reports";
import { renderAnalysis } from "./terminal";
import { renderDiagnosis } from "./terminal-diagnosis";

const PLAIN = { color: false, width: 80, all: false };
const REF = { kind: "Ledger", namespace: "checkout", name: "invoices" };
const analysis = (...incidents) => ({
  version: 1,
  stats: { lines: 1204, failures: 63 },
  incidents,
  warnings: [],
  unread: [],
});
const noise = sampleIncident({ severity: "noise", cause: "conflict", title: "A write lost a race." });

test("lays out an incident, with the totals last", async () => {
  await expect(renderAnalysis(analysis(sampleIncident(), noise), PLAIN)).toMatchFileSnapshot("fixtures/analysis.txt");
});

test("colour changes nothing else", () => {
  const colored = renderAnalysis(analysis(sampleIncident()), { ...PLAIN, color: true });
  expect(colored).toContain("\u001b[31m");
  expect(stripVTControlCharacters(colored)).toBe(renderAnalysis(analysis(sampleIncident()), PLAIN));
});

test("folds noise unless all is asked for", () => {
  for (const folded of [analysis(sampleIncident(), noise), analysis(noise, noise, noise, noise)]) {
    expect(renderAnalysis(folded, PLAIN)).not.toContain(noise.title);
    expect(renderAnalysis(folded, { ...PLAIN, all: true })).toContain(noise.title);
  }
});

test("explains a little noise in full when it is all there is", () => {
  expect(renderAnalysis(analysis(noise), PLAIN)).toMatch(/lost a race.*Fix.*No incidents above noise/s);
  expect(renderDiagnosis({ resource: REF, trace: null, incidents: [noise], blindSpots: [] }, PLAIN)).toMatch(
    /^Only noise.*lost a race.*Fix/s,
  );
});

test("names every incident of a long list", () => {
  const many = Array.from({ length: 25 }, (_, index) => sampleIncident({ title: `Fault ${index}.` }));
  const output = renderAnalysis(analysis(...many), PLAIN);
  for (const { title } of many) expect(output).toContain(title);
  expect(output.match(/Grant the missing right/g)).toHaveLength(10);
});

test("keeps a command on one line in a narrow window", () => {
  const incident = sampleIncident();
  expect(renderAnalysis(analysis(incident), { ...PLAIN, width: 40 })).toContain(incident.fixes[0].commands[0]);
});

test("a pasted manifest reaches kubectl unchanged, in the right context", () => {
  const manifest = "a: $HOME `date`\nEOF\n---\nb: 1\n";
  const incident = sampleIncident({ fixes: [{ ...sampleIncident().fixes[0], manifest, commands: [] }] });
  const output = renderDiagnosis(
    { resource: REF, trace: null, incidents: [incident], blindSpots: [], context: "it's mine" },
    PLAIN,
  );
  const script = `kubectl() { echo "$2"; cat; }\n${output.slice(output.indexOf("kubectl --context"))}`;
  expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toBe(`it's mine\n${manifest}`);
});

test("drops escape sequences, controls and bidirectional overrides from log text", () => {
  const { incident } = reportQuoting("a\u001b[2Jb\u001b]0;title\u0007c\rd\u202ee\u2066f\u009bg\u0000h");
  const output = renderAnalysis({ ...analysis(incident), warnings: [incident.title] }, { ...PLAIN, all: true });
  expect(output).toContain("abcdefgh");
  expect(output.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
});

test("prints a destructive fix's warning once, before its commands", () => {
  const fix = { ...sampleIncident().fixes[0], risk: "destructive", warning: "The disk." };
  const fixes = [
    { ...fix, detail: "Last resort. What would be lost: The disk. Back it up.", advice: "Last resort. Back it up." },
  ];
  expect(renderAnalysis(analysis(sampleIncident({ fixes })), PLAIN)).toMatch(
    /What would be lost: The disk\.\s+Last resort\. Back it up\.[^$]*kubectl/,
  );
});

test("does not call a culprit failing", () => {
  const { type: kind, ...name } = sampleIncident().culprit;
  const output = renderDiagnosis(
    { resource: { kind, ...name }, trace: null, incidents: [sampleIncident()], blindSpots: [] },
    PLAIN,
  );
  expect(output).toMatch(/^ServiceAccount \S+ is the culprit of 1 incident\./);
});

test("tells nothing wrong from not allowed to look", () => {
  const clear = renderDiagnosis({ resource: REF, trace: null, incidents: [], blindSpots: [] }, PLAIN);
  const blind = renderDiagnosis(
    { resource: REF, trace: null, incidents: [], blindSpots: ["Logs in billing-ops are forbidden."] },
    PLAIN,
  );
  expect(clear).toBe("No failure of Ledger checkout/invoices was found.\n");
  expect(blind).toContain("in what could be read");
  expect(blind).toContain("Not seen: Logs in billing-ops are forbidden.");
});

test("does not let a ready object hide an open incident", async () => {
  const trace = await traceFirst(deployment("web", [PODS.ready]));
  const output = renderDiagnosis({ resource: REF, trace, incidents: [sampleIncident()], blindSpots: [] }, PLAIN);
  expect(output).toMatch(/^Deployment shop\/web is ready\.\nAll the same, it has a part in 1 open incident\./);
});
