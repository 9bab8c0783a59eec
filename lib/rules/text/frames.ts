import { anyOf } from "./patterns";

const FRAME = anyOf(
  /^\s*at [\w$<./[(].*[^{]$/, // Java, .NET, Node, Rust
  /^\s*\.\.\. \d+ (?:more|common frames)/,
  /^\s*\S+\.(?:go|s):\d+(?: \+0x[\da-f]+)?(?: fp=.*)?\s*$/,
  /^\s*(?:created by )?[\w./%@-]+\.(?:\(\*?[\w[\].]+\)\.)?[\w.[\]-]+(?:\((?:[{.?]|0x|\)).*)?(?: in goroutine \d+)?\s*$/,
  /^\s*(?:goroutine \d+ \[|panic\(|\[signal |stack backtrace:|\d+: +(?:0x|[\w<]+::|rust_))/,
  /^\s*(?:Traceback \(most recent|During handling of the above|The above exception was|[~^]+\s*$)/,
);
const EXCEPTION_NAME = /(?:Exception|Error)\s*$/;
const PYTHON_FRAME = /^\s*File "[^"]+", line \d+/;
const PYTHON_EXCEPTION = /^\s*[\w.]+(?:Error|Exception)\b(?::|$)/;
const LONGEST_FRAME = 600;

/** Drops the frames of Go, Java, Python, Node, .NET and Rust stacks, whose function names are not the error's words. */
export function withoutFrames(text: string): string {
  const lines = text.split("\n");
  return lines.filter((line, index) => index === 0 || !isFrame(line, lines[index - 1] ?? "")).join("\n");
}

function isFrame(line: string, previous: string): boolean {
  if (line.length > LONGEST_FRAME) return false;
  if (PYTHON_FRAME.test(line)) return true;
  if (PYTHON_FRAME.test(previous)) return !PYTHON_EXCEPTION.test(line);
  return FRAME.test(line) && (!EXCEPTION_NAME.test(line) || line.includes("/"));
}

const RUNTIME_FILE =
  /\/(?:src\/runtime|runtime\/debug|runtime\/panic|apimachinery|controller-runtime|client-go|site-packages|node_modules)\b|^(?:runtime|node:)/;
const SOURCE_LINE = /(?<![\w./@+-])([\w./@+-]{1,300}\.(?:go|rs|java|kt|[cm]?js|ts|cs)):(?:line )?(\d+)/g;
const PYTHON_LINE = /File "([^"]{1,300})", line (\d+)/g;

/** Where Go keeps its maps since 1.24. */
const INTERNAL_RUNTIME_FILE = /(?:^|\/src\/)internal\/runtime\//;

/**
 * As `file:line`: the innermost frame of the controller's own code, else the innermost of all, and what version 0.1
 * took for the crash's place.
 */
export function crashLocations(stack: string): { own?: string; innermost?: string; former?: string } {
  const python = [...stack.matchAll(PYTHON_LINE)].reverse();
  const frames = python.length > 0 ? python : [...stack.matchAll(SOURCE_LINE)];
  const outside = frames.filter(([, file = ""]) => !RUNTIME_FILE.test(file));
  const own = outside.find(([, file = ""]) => !INTERNAL_RUNTIME_FILE.test(file));
  return { own: placeOf(own), innermost: placeOf(frames[0]), former: placeOf(outside[0] ?? frames[0]) };
}

function placeOf(frame: RegExpMatchArray | undefined): string | undefined {
  return frame && `${frame[1]?.split("/").slice(-2).join("/")}:${frame[2]}`;
}
