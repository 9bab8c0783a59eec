// Imports run one way, down the table in docs/architecture.md. Biome refuses circles, and this refuses the wrong way.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";

/** What each folder of `lib` may import, apart from itself and `model`. `cli` and `server` wire up the rest. */
const MAY_IMPORT = {
  model: [],
  kube: [],
  net: [],
  storage: ["parsing", "incidents"],
  ecosystems: ["kube"],
  cluster: ["net", "kube"],
  dump: ["kube"],
  parsing: ["kube", "ecosystems"],
  rules: ["kube", "ecosystems"],
  incidents: ["kube"],
  reports: ["kube"],
  witnesses: ["kube", "ecosystems", "parsing"],
  diagnosis: ["kube", "ecosystems", "parsing", "incidents"],
  causes: ["kube", "ecosystems", "parsing", "incidents", "rules", "diagnosis"],
  reconciles: ["ecosystems", "parsing"],
  files: ["kube", "dump", "parsing", "witnesses"],
  ci: ["kube", "causes", "reconciles", "queries", "parsing", "rules", "incidents", "reports"],
  pipeline: [
    "kube",
    "diagnosis",
    "ecosystems",
    "reconciles",
    "dump",
    "parsing",
    "files",
    "rules",
    "causes",
    "incidents",
  ],
  trace: ["kube", "ecosystems", "parsing", "witnesses", "diagnosis", "pipeline", "incidents", "rules", "causes"],
  collector: [
    "trace",
    "ecosystems",
    "kube",
    "dump",
    "parsing",
    "files",
    "cluster",
    "witnesses",
    "diagnosis",
    "pipeline",
    "incidents",
    "rules",
    "causes",
    "storage",
  ],
  queries: ["reports", "parsing", "rules", "causes", "incidents", "diagnosis", "storage"],
  auth: ["net", "kube", "cluster", "incidents", "rules", "causes", "storage"],
  notifications: ["net", "queries", "incidents", "storage", "reports"],
  api: ["queries", "incidents", "rules", "causes", "reports", "storage", "auth"],
  run: ["parsing", "files", "incidents", "queries", "reports", "ci"],
  mcp: ["net", "kube", "collector", "queries", "reports"],
};
const PURE = [
  "model",
  "kube",
  "dump",
  "ecosystems",
  "parsing",
  "rules",
  "incidents",
  "reports",
  "witnesses",
  "reconciles",
  "diagnosis",
  "causes",
];
const SOCKETS_AND_DATABASES = /^(?:node:(?:net|tls|dns|https?|http2|child_process)|pg|libsql|kysely|@kubernetes\/)/;

function isAllowed(file, target) {
  const [top, folder] = file.split("/");
  const [targetTop, targetFolder] = target.split("/");
  if (!["app", "components", "lib"].includes(targetTop))
    return !(top === "lib" && PURE.includes(folder) && SOCKETS_AND_DATABASES.test(target));
  if (file.startsWith("components/ui/")) return target.startsWith("components/ui/");
  if (top !== "lib") return targetTop !== "lib" || targetFolder === "model";
  if (targetTop !== "lib") return false;
  return ["cli", "server"].includes(folder) || ["model", folder, ...(MAY_IMPORT[folder] ?? [])].includes(targetFolder);
}

/** The API's schemas bring zod with them, which pages and the start of a command do without. */
const SCHEMAS = "lib/model/api/";
const MAY_LOAD_SCHEMAS = [SCHEMAS, "lib/api/", "lib/mcp/"];
const TYPE_IMPORT = /\b(?:import|export) type (?:\{[^}]*\}|\*(?: as \w+)?) from "[^"]+"/g;

function importsOf(file, source) {
  return [...source.matchAll(/(?:\bfrom |\bimport\(?\s?)"([^"]+)"/g)].map(([, target]) =>
    target.startsWith(".") ? posix.join(posix.dirname(file), target) : target.replace(/^@\//, ""),
  );
}

const sources = ["app", "components", "lib"]
  .flatMap((top) => readdirSync(top, { recursive: true }).map((file) => join(top, file).replaceAll("\\", "/")))
  .filter((file) => /\.tsx?$/.test(file) && !/\.test\.|\/fixtures\//.test(file));
for (const file of sources) {
  // These only read text, though they come with the sockets.
  const source = readFileSync(file, "utf8").replace(/import \{(?: isIP\w*,?)+ \} from "node:net"/, "");
  const loaded = MAY_LOAD_SCHEMAS.some((folder) => file.startsWith(folder))
    ? []
    : importsOf(file, source.replace(TYPE_IMPORT, ""));
  for (const target of loaded.filter((one) => one.startsWith(SCHEMAS))) {
    console.error(`${file} may import only types from ${target}: see docs/architecture.md.`);
    process.exitCode = 1;
  }
  for (const target of importsOf(file, source).filter((one) => !isAllowed(file, one))) {
    console.error(`${file} may not import ${target}: see docs/architecture.md.`);
    process.exitCode = 1;
  }
}
