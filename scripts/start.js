// `npm start -- FLAGS` is `retrace FLAGS`, after whatever set-up is missing.
const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Retrace needs Node.js 20.19 or later, and this is ${process.version}.`);
  process.exit(2);
}

const { ensureBuilt } = await import("./setup.js");
ensureBuilt();
// npm runs scripts in the package's folder; file arguments are relative to where the user is.
if (process.env.npm_lifecycle_event === "start" && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
await import("../dist/retrace.js");
