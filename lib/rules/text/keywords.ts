const SYMBOLS = 'abcdefghijklmnopqrstuvwxyz0 :|"';
const WIDTH = 32;

/** For each byte of UTF-8. Folds case, and every digit into one; all other bytes share the last symbol. */
const SYMBOL_OF = Uint8Array.from({ length: 256 }, (_, byte) => {
  const folded = byte < 128 ? String.fromCharCode(byte).toLowerCase().replace(/\d/, "0").replace(/\s/, " ") : "?";
  return SYMBOLS.includes(folded) ? SYMBOLS.indexOf(folded) : WIDTH - 1;
});

// Reading bytes from an array is faster than reading characters from a string, even after copying them there.
const encoder = new TextEncoder();
let bytes = new Uint8Array(1 << 16);

function load(text: string): number {
  if (bytes.length < 3 * text.length) bytes = new Uint8Array(3 * text.length);
  return encoder.encodeInto(text, bytes).written;
}

interface TrieNode<Value> {
  /** The offset of its row in `steps`. */
  row: number;
  /** What leads here from its parent. */
  symbol: number;
  /** The row of its longest proper suffix that is also a node. */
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
  /** For a row plus a symbol, the next row; negated where a keyword ends there. */
  private readonly steps: Int32Array;
  private readonly nodes: TrieNode<Value>[] = [];

  constructor(keywords: [keyword: string, value: Value][]) {
    const root = this.addNode(0);
    for (const [keyword, value] of keywords) this.insert(root, keyword, value);
    this.steps = new Int32Array(this.nodes.length * WIDTH);
    this.fillSteps(root);
  }

  occursIn(text: string): boolean {
    const { steps } = this;
    const length = load(text);
    const input = bytes;
    let row = 0;
    for (let index = 0; index < length && row >= 0; index++) {
      row = steps[row + (SYMBOL_OF[input[index] as number] as number)] as number;
    }
    return row < 0;
  }

  valuesIn(text: string): Set<Value> {
    const { steps } = this;
    const length = load(text);
    const input = bytes;
    const found = new Set<Value>();
    let row = 0;
    for (let index = 0; index < length; index++) {
      row = steps[row + (SYMBOL_OF[input[index] as number] as number)] as number;
      if (row >= 0) continue;
      row = -row;
      for (const value of this.valuesAt(row)) found.add(value);
    }
    return found;
  }

  private valuesAt(row: number): Value[] {
    return this.nodes[row / WIDTH]?.values ?? [];
  }

  private addNode(symbol: number, sibling?: TrieNode<Value>): TrieNode<Value> {
    const node = {
      row: this.nodes.length * WIDTH,
      symbol,
      suffix: 0,
      sibling,
      firstChild: undefined,
      values: undefined,
    };
    this.nodes.push(node);
    return node;
  }

  private insert(root: TrieNode<Value>, keyword: string, value: Value): void {
    let node = root;
    for (let index = 0; index < keyword.length; index++) {
      const symbol = SYMBOL_OF[keyword.charCodeAt(index)] as number;
      let child = node.firstChild;
      while (child && child.symbol !== symbol) child = child.sibling;
      if (!child) {
        child = this.addNode(symbol, node.firstChild);
        node.firstChild = child;
      }
      node = child;
    }
    node.values ??= [];
    node.values.push(value);
  }

  /** Breadth first, each node starts from the steps and values of its suffix. */
  private fillSteps(root: TrieNode<Value>): void {
    const { steps } = this;
    const queue = [root];
    for (const node of queue) {
      steps.copyWithin(node.row, node.suffix, node.suffix + WIDTH);
      for (let child = node.firstChild; child; child = child.sibling) {
        // Until it is overwritten below, this step is the one inherited from the node's own suffix.
        const suffix = steps[node.row + child.symbol] as number;
        if (suffix < 0) child.values = [...(child.values ?? []), ...this.valuesAt(-suffix)];
        steps[node.row + child.symbol] = child.values ? -child.row : child.row;
        child.suffix = Math.abs(suffix);
        queue.push(child);
      }
    }
  }
}
