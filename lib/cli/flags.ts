import { type Command, InvalidArgumentError, Option } from "commander";
import { DAY, HOUR, parseDuration } from "@/lib/model/time";

export interface RulesFlags {
  rules?: string;
}

export interface DashboardFlags extends RulesFlags {
  host: string;
  port: number;
  dataDir?: string;
  open: boolean;
  retention: number;
  maxSize: number;
}

export interface GateFlags {
  failOn?: "warning" | "critical";
  baseline?: string;
  writeBaseline?: string;
}

export interface EditorFlags {
  editor: string;
}

export interface KubeconfigFlags {
  kubeconfig?: string;
  since: number;
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function duration(value: string): number {
  const millis = value === "0" ? 0 : parseDuration(value);
  if (millis === undefined) throw new InvalidArgumentError("Give a duration such as 30m, 1h or 14d.");
  return millis;
}

export function positiveDuration(value: string): number {
  const millis = duration(value);
  if (millis === 0) throw new InvalidArgumentError("It must be longer than nothing.");
  return millis;
}

function port(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError("Give a number from 0 to 65535.");
  return Number(value);
}

function size(value: string): number {
  const [, amount, prefix = "", binary] = /^(\d+(?:\.\d+)?) ?([KMGT])(i?)B?$/i.exec(value) ?? [];
  if (!Number(amount)) throw new InvalidArgumentError("Give a size such as 500MiB or 2GiB.");
  return Number(amount) * (binary ? 1024 : 1000) ** ("KMGT".indexOf(prefix.toUpperCase()) + 1);
}

export function httpUrl(value: string): string {
  if (!URL.canParse(value) || !/^https?:$/.test(new URL(value).protocol)) {
    throw new InvalidArgumentError("Give an address that starts with http:// or https://.");
  }
  return value.replace(/\/+$/, "");
}

export function withRules(command: Command): Command {
  return command.option("--rules <file>", "a YAML file with your own causes and noise");
}

export function withGate(command: Command): Command {
  const failOn = new Option("--fail-on <severity>", "exit with 1 if an incident is this bad or worse");
  return command
    .addOption(failOn.choices(["warning", "critical"]))
    .option("--baseline <file>", "known incidents, which do not fail the run")
    .option("--write-baseline <file>", "write this run's incidents as a baseline");
}

function editorUrl(value: string): string {
  if (/^(?!javascript:|data:)[a-z][\w+.-]*:.*\{path\}/i.test(value)) return value;
  throw new InvalidArgumentError("Give an address with {path} in it, such as cursor://file{path}:{line}.");
}

export function withEditor(command: Command): Command {
  const editor = new Option("--editor <url>", "the address that opens a source file in your editor");
  return command.addOption(editor.env("RETRACE_EDITOR").argParser(editorUrl).default("vscode://file{path}:{line}"));
}

export function withKubeconfig(command: Command): Command {
  return command
    .option("--kubeconfig <file>", "the kubeconfig to use, in place of KUBECONFIG or ~/.kube/config")
    .addOption(new Option("--since <duration>", "how far to read back").argParser(duration).default(HOUR, "1h"));
}

export function withDashboard(command: Command): Command {
  return withRules(command)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--port <number>", "the port to listen on; 0 takes a free one", port, 7420)
    .option("--data-dir <folder>", "where to store incidents, in place of your user's data directory")
    .addOption(
      new Option("--retention <duration>", "how long to keep incidents")
        .argParser(positiveDuration)
        .default(14 * DAY, "14d"),
    )
    .addOption(
      new Option("--max-size <size>", "the size above which evidence is thinned")
        .argParser(size)
        .default(1024 ** 3, "1GiB"),
    )
    .option("--no-open", "do not open a browser");
}
