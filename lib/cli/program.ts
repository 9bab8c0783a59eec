import { Command, Option } from "commander";
import { UserError } from "@/lib/model/errors";
import { DAY, parseDuration } from "@/lib/model/time";
import { VERSION } from "@/lib/model/version";
import {
  httpUrl,
  positiveDuration,
  repeated,
  withDashboard,
  withEditor,
  withGate,
  withKubeconfig,
  withRules,
} from "./flags";
import { labelSelector, namespaces } from "./selection-flags";
import { withSignIn } from "./sign-in-flags";

const CLUSTER = "with --url, the one of its clusters to ask about, which the token is from";
const FILES = "logs, events, objects, folders or archives; - is standard input";

/** Each command is loaded only when it runs, which keeps `analyze` quick to start. */
export function createProgram(): Command {
  const program = new Command("retrace")
    .description("Explains why Kubernetes controllers fail to reconcile.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error: /, "retrace: ")) })
    .addHelpText("after", "\nWith no command, retrace serves; `retrace serve --help` lists its flags.");

  const serve = withDashboard(withKubeconfig(program.command("serve", { isDefault: true })))
    .description("follow a cluster, in the dashboard")
    .option("--context <name>", "a kubeconfig context; repeat it for many clusters", repeated)
    .option("--cluster-name <name>", "what to call the cluster, in place of its context's name")
    .option("-n, --namespace <name>", "only this namespace; can be repeated", namespaces)
    .option("-l, --selector <labels>", "also follow the pods with these labels", labelSelector)
    .addOption(new Option("--database-url <url>", "store in PostgreSQL").env("RETRACE_DATABASE_URL"))
    .option("--public-url <url>", "the address at which others reach this Retrace", httpUrl)
    .option("--notify <file>", "a YAML file with the Slack, Alertmanager and webhook receivers to tell")
    .option("--no-collect", "only serve what other processes store")
    .option("--collect-only", "only store what other processes serve")
    .allowExcessArguments()
    .action(async (flags, { args }: Command) => {
      if (args[0] !== undefined) throw new UserError(explainStrayWord(args[0], program));
      await (await import("./serve")).serve(flags);
    });
  withSignIn(serve);

  withGate(withRules(program.command("analyze")))
    .description("explain the failures in files, with no cluster and nothing stored")
    .argument("<file...>", FILES)
    .option("--json", "print JSON")
    .option("--all", "list noise too, and every fix in full")
    .option("--hot-loops", "flag objects that are reconciled without pause; on with --fail-on or a baseline")
    .option("--no-hot-loops", "do not look for hot loops")
    .option("--markdown <file>", "write a Markdown report")
    .option("--junit <file>", "write a JUnit report")
    .option("--html <file>", "write a self-contained HTML report")
    .option("--mask", "replace names with pseudonyms in those reports")
    .action(async (files, flags) => (await import("./analyze")).analyze(files, flags));

  withGate(withEditor(withDashboard(withKubeconfig(program.command("run")))))
    .description("run a controller or its tests, and follow the output in the dashboard")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the program and its arguments, after --")
    .option("--context <name>", "the kubeconfig context to use")
    .option("-n, --namespace <name>", "only this namespace; can be repeated", namespaces)
    .option("-l, --selector <labels>", "also follow the pods with these labels", labelSelector)
    .option("--no-cluster", "read only the output, even if a cluster answers")
    .option("--keep-open", "go on serving after the command has ended, until Ctrl-C")
    .action(async (words, flags) => (await import("./run")).run(words, flags));

  withEditor(withDashboard(program.command("open")))
    .description("show the failures in files, in the dashboard")
    .argument("<file...>", FILES)
    .action(async (files, flags) => (await import("./open")).openFiles(files, flags));

  withDashboard(program.command("demo"))
    .description("show a recording of a test cluster, in the dashboard")
    .action(async (flags) => (await import("./demo")).demo(flags));

  withRules(withKubeconfig(program.command("why")))
    .description("trace one object to what holds it up, in the terminal")
    .argument("[kind/name]", "the object, as in deployment/web")
    .argument("[name]", "its name, if the first argument is just a kind")
    .option("-n, --namespace <name>", "its namespace, in place of the context's")
    .option("--context <name>", "the kubeconfig context to use")
    .addOption(urlOption())
    .option("--cluster <name>", CLUSTER)
    .addOption(fromOption())
    .option("--json", "print JSON")
    .addOption(
      new Option(
        "--wait [timeout]",
        "wait until it is ready (exit 0), or fail with the cause (exit 1); 5m by default",
      ).conflicts("from"),
    )
    .action(async (_first, _name, { wait, ...flags }, { args }) => {
      // In `--wait deployment/web`, the word after the flag is no timeout.
      const isTimeout = typeof wait === "string" && /^[\d-]/.test(wait);
      const words = typeof wait === "string" && !isTimeout ? [wait, ...args] : args;
      const timeout = wait === undefined ? undefined : waitTimeout(isTimeout ? wait : "5m");
      return (await import("./why")).why(words, { ...flags, wait: timeout });
    });

  program
    .command("report")
    .description("tell what is open, and what broke, recovered and regressed in a period")
    .addOption(new Option("--since <duration>", "how far back").argParser(positiveDuration).default(DAY, "24h"))
    .option("--cluster <name>", "only this cluster")
    .option("--data-dir <folder>", "the store to read, in place of the one in your user's data directory")
    .addOption(urlOption(["dataDir"]))
    .option("--json", "print JSON")
    .option("--markdown [file]", "write Markdown to the file, or print it")
    .option("--html [file]", "write one self-contained page to the file, or print it")
    .option("--mask", "replace names with pseudonyms, and leave notes out")
    .action(async (flags) => (await import("./report")).report(flags));

  withRules(withKubeconfig(program.command("mcp")))
    .description("give an assistant the same answers, over standard input and output")
    .option("--context <name>", "the kubeconfig context to use")
    .addOption(urlOption())
    .option("--cluster <name>", CLUSTER)
    .addOption(fromOption())
    .action(async (flags) => (await import("./mcp")).mcp(flags));

  program
    .command("copy")
    .description("copy the local store into an empty PostgreSQL database")
    .option("--data-dir <folder>", "the store to copy, in place of the one in your user's data directory")
    .addOption(new Option("--database-url <url>", "where to copy it").env("RETRACE_DATABASE_URL").makeOptionMandatory())
    .action(async (flags) => (await import("./copy")).copy(flags));

  return program;
}

function explainStrayWord(word: string, program: Command): string {
  return program.commands.some((command) => command.name() === word)
    ? `Put the command before its flags, as in \`retrace ${word} …\`.`
    : `"${word}" is not a command; \`retrace --help\` lists them, and \`retrace open FILE\` shows a file.`;
}

function waitTimeout(text: string): number {
  const millis = parseDuration(text);
  if (!millis) throw new UserError("Give --wait a duration such as 90s or 10m.");
  return millis;
}

function fromOption(): Option {
  return new Option("--from <file>", "read a dump or other files, in place of a cluster; can be repeated")
    .argParser(repeated)
    .conflicts(["url", "kubeconfig", "context", "since"]);
}

function urlOption(conflicts: string[] = ["kubeconfig", "context", "since", "rules"]): Option {
  return new Option("--url <url>", "ask the Retrace at this address, with the token in RETRACE_TOKEN if it needs one")
    .argParser(httpUrl)
    .conflicts(conflicts);
}
