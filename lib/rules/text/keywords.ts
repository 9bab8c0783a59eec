const SYMBOLS = 'abcdefghijklmnopqrstuvwxyz0 :|"';
/** The loops that read text multiply by it with a shift of 5. */
const WIDTH = 32;
const SPACE = SYMBOLS.indexOf(" ");
/** How much longer than its keyword a match may be, for its extra spaces, and still be sure to be found. */
const SLACK = 8;

/** For each byte of UTF-8. Folds case, and every digit into one; all other bytes share the last symbol. */
const SYMBOL_OF = Uint8Array.from({ length: 256 }, (_, byte) => {
  const folded = byte < 128 ? String.fromCharCode(byte).toLowerCase().replace(/\d/, "0").replace(/\s/, " ") : "?";
  return SYMBOLS.includes(folded) ? SYMBOLS.indexOf(folded) : WIDTH - 1;
});

/** A state is twice a node's number, plus this where a keyword ends there. */
const FOUND = 1;

// Reading bytes from an array is faster than reading characters from a string, even after copying them there.
const encoder = new TextEncoder();
let bytes = new Uint8Array(1 << 16);

function load(text: string): number {
  if (bytes.length < 3 * text.length) bytes = new Uint8Array(3 * text.length);
  return encoder.encodeInto(text, bytes).written;
}

/** Sixteen bits put a node's row in one cache line. */
type Steps = Uint16Array | Uint32Array;

function rowOf(state: number): number {
  return (state >> 1) * WIDTH;
}

interface TrieNode<Value> {
  state: number;
  /** What leads here from its parent. */
  symbol: number;
  /** The state of its longest proper suffix that is also a node. */
  suffix: number;
  firstChild?: TrieNode<Value>;
  sibling?: TrieNode<Value>;
  /** Of the keywords that end here. */
  values?: Value[];
}

/**
 * Finds any of a set of ASCII keywords in one pass (Aho-Corasick), at a cost that does not depend on how many there
 * are. It never misses one, but folds characters together, so a hit is only a candidate.
 */
export class KeywordIndex<Value> {
  /** For a state's row plus a symbol, the next state. */
  private readonly steps: Steps;
  private readonly values: (Value[] | undefined)[];
  private readonly longest: number;

  constructor(keywords: [keyword: string, value: Value][]) {
    const root = newNode<Value>(0, 0);
    const nodes = [root];
    for (const [keyword, value] of keywords) insert(nodes, root, keyword, value);
    this.steps = new (2 * nodes.length <= 2 ** 16 ? Uint16Array : Uint32Array)(nodes.length * WIDTH);
    fillSteps(this.steps, nodes, root);
    this.values = nodes.map(({ values }) => values);
    this.longest = keywords.reduce((longest, [{ length }]) => Math.max(longest, length), 0) + SLACK;
  }

  occursIn(text: string): boolean {
    const length = load(text);
    return reachesKeyword(this.steps, bytes, length, Math.max(0, length - this.longest + 1) >> 2);
  }

  valuesIn(text: string): Set<Value> {
    const { steps } = this;
    const length = load(text);
    const input = bytes;
    const symbolOf = SYMBOL_OF;
    const found = new Set<Value>();
    for (let at = 0, state = 0; at < length; at++) {
      state = steps[((state >> 1) << 5) | (symbolOf[input[at] as number] as number)] as number;
      if (state & FOUND) for (const value of this.values[state >> 1] ?? []) found.add(value);
    }
    return found;
  }
}

/**
 * Each step waits for the one before it, so four overlapping quarters of the text are read side by side. Every byte of
 * every line comes here, and the loop is several times slower with a call or a variable of the module in it.
 */
function reachesKeyword(steps: Steps, input: Uint8Array, length: number, quarter: number): boolean {
  const symbolOf = SYMBOL_OF;
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let seen = 0;
  for (let a = 0, b = quarter, c = 2 * quarter, d = 3 * quarter; d < length; a++, b++, c++, d++) {
    first = steps[((first >> 1) << 5) | (symbolOf[input[a] as number] as number)] as number;
    second = steps[((second >> 1) << 5) | (symbolOf[input[b] as number] as number)] as number;
    third = steps[((third >> 1) << 5) | (symbolOf[input[c] as number] as number)] as number;
    fourth = steps[((fourth >> 1) << 5) | (symbolOf[input[d] as number] as number)] as number;
    seen |= first | second | third | fourth;
  }
  return (seen & FOUND) !== 0;
}

function newNode<Value>(number: number, symbol: number, sibling?: TrieNode<Value>): TrieNode<Value> {
  return { state: 2 * number, symbol, suffix: 0, sibling, firstChild: undefined, values: undefined };
}

function insert<Value>(nodes: TrieNode<Value>[], root: TrieNode<Value>, keyword: string, value: Value): void {
  let node = root;
  for (let index = 0; index < keyword.length; index++) {
    const symbol = SYMBOL_OF[keyword.charCodeAt(index)] as number;
    if (symbol === SPACE && node.symbol === SPACE) continue;
    let child = node.firstChild;
    while (child && child.symbol !== symbol) child = child.sibling;
    if (!child) {
      child = newNode(nodes.length, symbol, node.firstChild);
      node.firstChild = child;
      nodes.push(child);
    }
    node = child;
  }
  node.values ??= [];
  node.values.push(value);
}

/** Breadth first, each node starts from the steps and values of its suffix. */
function fillSteps<Value>(steps: Steps, nodes: TrieNode<Value>[], root: TrieNode<Value>): void {
  const queue = [root];
  for (const node of queue) {
    const row = rowOf(node.state);
    steps.copyWithin(row, rowOf(node.suffix), rowOf(node.suffix) + WIDTH);
    // A run of spaces counts as one, as it does for the rules.
    if (node.symbol === SPACE) steps[row + SPACE] = node.state;
    for (let child = node.firstChild; child; child = child.sibling) {
      // Until it is overwritten below, this step is the one inherited from the node's own suffix.
      child.suffix = steps[row + child.symbol] as number;
      if (child.suffix & FOUND) child.values = [...(child.values ?? []), ...(nodes[child.suffix >> 1]?.values ?? [])];
      steps[row + child.symbol] = child.values ? child.state | FOUND : child.state;
      queue.push(child);
    }
  }
}
