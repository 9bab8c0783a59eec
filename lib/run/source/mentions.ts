/** A place in a program, as a stack or a logger names it. */
export interface Mention {
  path: string;
  line: number;
}

const EXTENSIONS = "go|py|rs|java|kt|scala|cs|rb|[cm]?[jt]s";
/** Nothing else is ever read, so that no line of a log can have a key or a `.env` shown. */
export const SOURCE_FILE: RegExp = new RegExp(String.raw`\.(?:${EXTENSIONS})$`);

const LONGEST_TEXT = 64 * 1024;
const PYTHON = /File "([^"\n]{1,500})", line (\d{1,7})/g;
const JVM = /\bat (?:[\w.@-]{0,100}\/){0,2}((?:[\w$]{1,100}\.){1,30})[\w$]+\.[\w$<>-]+\((\w+\.\w+):(\d{1,7})\)/;
/** A whole path may have spaces in it, where something marks its start. */
const ABSOLUTE = new RegExp(
  String.raw`(?:^\s*|\(|\bat | in |file://)(/[^:()\n]{1,500}\.(?:${EXTENSIONS})):(?:line )?(\d{1,7})`,
);
const PLACE = new RegExp(String.raw`(?<![\p{L}\w./@+~-])([\p{L}\w./@+~-]{1,500}\.(?:${EXTENSIONS})):(\d{1,7})`, "gu");

function mentionsInLine(text: string): Mention[] {
  const [, packageName, file, line] = JVM.exec(text) ?? [];
  if (packageName) return [{ path: packageName.replaceAll(".", "/") + file, line: Number(line) }];
  const whole = ABSOLUTE.exec(text);
  return (whole ? [whole] : [...text.matchAll(PLACE)]).map(toMention);
}

function toMention([, path = "", line]: RegExpMatchArray): Mention {
  return { path, line: Number(line) };
}

/** Innermost first, and each once. */
export function mentionsIn(raw: string): Mention[] {
  // A structured line has its stack in a string.
  const text = raw
    .slice(0, LONGEST_TEXT)
    .replace(/\\+[nt]/g, "\n")
    .replace(/\\+"/g, '"');
  const traceback = [...text.matchAll(PYTHON)].map(toMention).reverse();
  const all = [...traceback, ...text.split("\n").flatMap(mentionsInLine)].filter(({ line }) => line > 0);
  return [...new Map(all.map((mention) => [`${mention.path}:${mention.line}`, mention])).values()];
}
