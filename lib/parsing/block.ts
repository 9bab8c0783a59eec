import { exception } from "./grammars/exception";
import { json } from "./grammars/json";
import { MAX_ENTRY_LINES, MAX_LINE_LENGTH } from "./limits";
import type { Line } from "./line";
import { type Nesting, scanNesting, startNesting } from "./nesting";

/** Tells where a writer's lines were cut on their way here, as when they were pasted. A live log needs none. */
export interface Rejoiner {
  see(line: Line): void;
  /** What joins the line just seen to the one above, if it was cut from it. `midValue` is proof that it goes on. */
  glue(above: Line, line: Line, midValue: boolean): "" | " " | undefined;
}

/** The lines of one entry, as they are gathered. */
export interface Block {
  first: Line;
  wanted: boolean;
  /** Most entries are one line, and never get this. */
  more: More | undefined;
}

interface More {
  lines: Line[];
  /** The first line and those over which its last value runs on. */
  head: string;
  /** The text of the lines after the head, such as a stack. */
  tail: string[];
  length: number;
  /** Set while the head has a quote or bracket open. */
  nesting: Nesting | undefined;
  /** The start of the line that will end a `key=<` value or a PEM block. */
  until: string | undefined;
  trace: "none" | "python" | "python-raised" | "frames";
}

const FRAME =
  /^(?:at (?:async |new )?[^\s(]{1,300}(?: \[as \w{1,60}\])?(?:\(| \(\S)|at \S{1,300}:\d|\.\.\. \d{1,6} |goroutine \d{1,12} .{0,80}\[|created by \S|\S{1,400}\.go:\d{1,6}(?: \+0x[0-9a-f]{1,12})?$|panic\(|(?:[\w.~%-]{1,100}\/){0,20}[\w%-]{1,100}\.(?:\(\*?\w{1,100}(?:\[[^\]]{0,200}\])?\)\.)?[\w.[\]·-]{1,200}(?:\([^()]{0,1000}\))?(?:$|\s{1,20}\/\S{1,400}\.go:\d))/;
const DETAIL =
  /^(?:[)\]}│╵]|[-*] |-{5}|\[signal |exit status \d|stack backtrace:|note: run with|runtime stack:|During handling of the above|The above exception was|Caused by:|--->|---? End of |HTTP response |RESPONSE \d{3}|ERROR CODE:|(?:Reason|Message|Body|Headers|URL|Code|ErrorCode|Response|Details?|Resource|Name|Object|for|to|caused by|status code|stdout|stderr|Output|Mounting command|Mounting arguments|mount(?:\.\w{1,10})?):|ensure CRDs are installed)/;
const UNFINISHED = /(?:[:,]| (?:the|a|an|to|of|in|on|for|with|is|has|been|and|or|cannot|could|this|be|by|at|from))$/;
/** How no message starts. */
const RESUMED = /^(?:in|is|are|was|has|because|and|or|of|from|with) [^\s=]/;
const RAISED = /^(?:\w{1,60}\.){0,12}_?[A-Za-z]\w{0,80}(?::|$)/;
export const LOG_KEY = /"(?:level|severity|msg|ts|time|timestamp)":/;
/** In a line whose header was cut off when it was copied. */
const ANNOUNCES_EXCEPTION = /:$|^[A-Z]\w{1,80}:\d{1,5} - /;
const MOST_LINES_BEFORE_FIELDS = 50;
const OUTCOME = /^[A-Z][\w #-]{0,40}: (?:FAILED|ERROR)$/;
const EXIT_STATUS = /\bexit (?:status|code) \d{1,3}$/;
const CHILD_ERROR = /^(?:Error|error|fatal): /;
const QUIET_HEADER = /^(?:I\d{4} |.{0,40}\b(?:INFO|info)\b)/;

/** A stack frame with no entry above it says nothing. */
export function isFrame(line: Line): boolean {
  return !line.grammar && FRAME.test(line.text);
}

/** Whether a line with no header is a part of a stack, or of the details that follow an error. */
export function isDetail(text: string): boolean {
  return DETAIL.test(text) || FRAME.test(text);
}

function isOpen({ depth, quoted }: Nesting): boolean {
  return depth > 0 || quoted;
}

function startMore({ text, grammar }: Line): More {
  const nesting = startNesting();
  const bracketAtEnd = /[{[]$/.test(text.slice(-1));
  // klog's prose may have stray quotes.
  const structured = grammar?.structured && (grammar.id !== "klog" || /\] (?:\S+ )?"/.test(text.slice(0, 400)));
  if (structured || bracketAtEnd) scanNesting(nesting, text);
  return {
    lines: [],
    head: text,
    tail: [],
    length: text.length,
    nesting: isOpen(nesting) ? nesting : undefined,
    until: closerOf(text),
    trace: text.includes("Traceback (most") ? "python" : "none",
  };
}

function closerOf(text: string): string | undefined {
  if (text.endsWith("=<")) return ">";
  return /-----BEGIN [A-Z ]{1,40}-----$/.test(text.slice(-60)) ? "-----END" : undefined;
}

/** The line's indentation, less that of a log which was indented as a whole. */
function ownIndent(first: Line, line: Line): string {
  if (line.wrapped) return line.indent;
  return line.indent.slice(first.raw.length - first.raw.trimStart().length);
}

function previousText({ first, more }: Block): string {
  return more?.lines.at(-1)?.text ?? first.text;
}

/** What a child process printed is appended to its exit status, in paragraphs, and lasts until the next header. */
function goesOnWithChildOutput({ first, more }: Block, line: Line): boolean {
  if (!first.grammar || line.stamps || !CHILD_ERROR.test(more?.tail[0] ?? line.text)) return false;
  return EXIT_STATUS.test(first.text.slice(-40));
}

/** Whether a line with a header of its own still belongs to the entry above. */
function headerContinues(block: Block, line: Line): boolean {
  const { first, more } = block;
  const { text, grammar } = line;
  if (line.indent && ownIndent(first, line) && !(line.stamps && !first.stamps)) {
    if (grammar === exception || grammar?.id === "panic" || grammar?.id === "command-error") return true;
    block.more ??= startMore(first);
    if (block.more.until || (block.more.nesting && !LOG_KEY.test(text))) return true;
  }
  if (grammar === json) {
    if (first.grammar === json) return false;
    const previous = previousText(block);
    const announced = previous.endsWith(":") || previous.endsWith("-----") || first.grammar?.id === "event-row";
    const isWrappedFields = first.grammar !== undefined && ownIndent(first, line) !== "";
    return (announced || isWrappedFields) && !LOG_KEY.test(text);
  }
  if (grammar === exception) {
    if (text.startsWith("Caused by:") || more?.trace === "python") return true;
    if (/^(?:During handling|The above exception)/.test(previousText(block))) return true;
    if (more && more.trace !== "none") return false;
    // An exception after news is a crash, and no part of the news.
    return first.grammar
      ? first.grammar !== json && first.grammar !== exception && !QUIET_HEADER.test(first.text)
      : ANNOUNCES_EXCEPTION.test(first.text);
  }
  // controller-runtime and client-go log a panic, and then let it end the process.
  if (grammar?.id === "panic") {
    if (first.grammar !== grammar) return first.text.includes("Observed a panic");
    // A panic that was recovered and raised again is printed twice, above one stack.
    return previousText(block).endsWith("[recovered]");
  }
  if (grammar?.id !== "command-error") return false;
  return more?.trace === "python" || previousText(block).endsWith(":") || goesOnWithChildOutput(block, line);
}

/** An error that goes on to list outcomes is a report of several paragraphs, which lasts until the next header. */
function goesOnWithReport({ tail }: More, { text }: Line): boolean {
  return OUTCOME.test(text) || tail.slice(0, 3).some((line) => OUTCOME.test(line));
}

function plainContinues(block: Block, line: Line): boolean {
  block.more ??= startMore(block.first);
  const { first, more } = block;
  if (more.until || more.nesting || more.trace === "python" || ownIndent(first, line)) return true;
  if (isDetail(line.text) || (first.grammar && goesOnWithReport(more, line))) return true;
  if (goesOnWithChildOutput(block, line)) return true;
  if (more.trace === "python-raised" && /^[A-Z][\w -]{0,40}:/.test(line.text)) return true;
  // Among plain lines, one with its own timestamp or with the same start is the next entry.
  const isNext = !first.grammar && (line.stamps !== undefined || line.text.startsWith(first.text.slice(0, 10)));
  return !isNext && (UNFINISHED.test(previousText(block).slice(-20)) || (!line.wrapped && RESUMED.test(line.text)));
}

function followTrace(more: More, line: Line, indent: string): void {
  if (line.text.startsWith("Traceback (most")) more.trace = "python";
  else if (more.trace === "python" && !indent && more.tail.length > 1 && RAISED.test(line.text)) {
    more.trace = "python-raised";
  } else if (more.trace === "none" && FRAME.test(line.text)) more.trace = "frames";
}

/** With `glue`, the line is the rest of the one above. */
function append(block: Block, line: Line, text: string, glue?: string): void {
  block.more ??= startMore(block.first);
  const { more } = block;
  if (more.length > MAX_LINE_LENGTH) return;
  more.length += line.raw.length;
  more.lines.push(line);
  // A line that was cut off leaves its head open, and the stack below is no part of it.
  if (
    more.nesting &&
    glue !== "" &&
    !more.until &&
    more.nesting.depth < 2 &&
    /^[\w.-]+\.[a-z]+\/\S+\.\S+$/.test(text.slice(0, 400))
  ) {
    more.nesting = undefined;
  }
  if (more.tail.length === 0 && (more.until || more.nesting || glue !== undefined)) {
    more.head += (glue ?? "\n") + text;
    if (more.nesting) scanNesting(more.nesting, text);
    if (more.nesting && !isOpen(more.nesting)) more.nesting = undefined;
  } else if (glue !== undefined) {
    more.tail.push(`${more.tail.pop()}${glue}${text}`);
  } else {
    more.tail.push(text);
    followTrace(more, line, text.slice(0, text.length - text.trimStart().length));
    if (more.tail.length > MAX_ENTRY_LINES) {
      more.tail.splice(-MAX_ENTRY_LINES / 4, 1);
      more.length -= more.lines.splice(-MAX_ENTRY_LINES / 4, 1)[0]?.raw.length ?? 0;
    }
  }
  if (more.until && line.text.startsWith(more.until)) more.until = undefined;
  more.until ??= closerOf(line.text);
}

function glueFor(block: Block, line: Line, rejoiner: Rejoiner): string | undefined {
  block.more ??= startMore(block.first);
  const { first, more } = block;
  const midValue = more.nesting !== undefined && !more.until && !line.indent.startsWith("  ");
  // Plain lines of like length are a list, and a closed JSON line is whole.
  if (!midValue && (!first.grammar || first.grammar === json || more.until)) return undefined;
  const above = more.lines.at(-1) ?? first;
  const glue = rejoiner.glue(above, line, midValue);
  if (glue === undefined || (midValue && glue === "")) return glue;
  return (FRAME.test(line.text) && glue === " ") || DETAIL.test(line.text) || (FRAME.test(above.text) && !midValue)
    ? undefined
    : glue;
}

function runsOn({ first, more }: Block, line: Line): boolean {
  if (more && (more.tail.length > 0 || more.lines.length >= MOST_LINES_BEFORE_FIELDS)) return false;
  return first.grammar?.runsOnInto?.(more?.head ?? first.text, line.text) ?? false;
}

/** Adds the line to the entry if it is part of it. */
export function extend(block: Block, line: Line, rejoiner: Rejoiner | undefined): boolean {
  const { first } = block;
  if (line.grammar?.continuedBy && line.grammar === first.grammar) {
    const between = block.more?.lines.map(({ text }) => text) ?? [];
    const repeated = line.grammar.continuedBy(first.text, line.text, between);
    if (repeated !== undefined) {
      append(block, line, repeated);
      return true;
    }
  }
  if (!line.grammar && runsOn(block, line)) {
    append(block, line, line.text, "\n");
    return true;
  }
  const glue = line.grammar || !rejoiner ? undefined : glueFor(block, line, rejoiner);
  if (glue !== undefined) {
    append(block, line, line.text, glue);
    return true;
  }
  if (!(line.grammar ? headerContinues(block, line) : plainContinues(block, line))) return false;
  append(block, line, ownIndent(first, line) + line.text);
  return true;
}
