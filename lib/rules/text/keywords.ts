const SYMBOLS = 'abcdefghijklmnopqrstuvwxyz0 :|"';
const WIDTH = 32;

/** Folds case, and every digit into one. All other characters share the last symbol. */
const SYMBOL_OF = Uint8Array.from({ length: 128 }, (_, code) => {
  const symbol = SYMBOLS.indexOf(String.fromCharCode(code).toLowerCase().replace(/\d/, "0").replace(/\s/, " "));
  return symbol < 0 ? WIDTH - 1 : symbol;
});

const symbolAt = (text: string, index: number): number => {
  const code = text.charCodeAt(index);
  return code < 128 ? (SYMBOL_OF[code] as number) : WIDTH - 1;
};

/**
 * Finds any of a set of keywords in one pass (Aho-Corasick), at a cost that does not depend on how many there are.
 * It never misses one, but folds characters together, so a hit is only a candidate.
 */
export class KeywordIndex<Value> {
  /** For a state's offset plus a symbol, the next state's offset; negated where a keyword ends there. */
  private readonly steps: Int32Array;
  private readonly values = new Map<number, Value[]>();

  constructor(keywords: [keyword: string, value: Value][]) {
    this.steps = new Int32Array(keywords.reduce((total, [keyword]) => total + keyword.length, 1) * WIDTH);
    this.growTrie(keywords);
    this.linkSuffixes();
  }

  occursIn(text: string): boolean {
    const { steps } = this;
    let state = 0;
    for (let index = 0; index < text.length; index++) {
      state = steps[state + symbolAt(text, index)] as number;
      if (state < 0) return true;
    }
    return false;
  }

  valuesIn(text: string): Set<Value> {
    const { steps } = this;
    const found = new Set<Value>();
    let state = 0;
    for (let index = 0; index < text.length; index++) {
      state = steps[state + symbolAt(text, index)] as number;
      if (state >= 0) continue;
      state = -state;
      for (const value of this.values.get(state) ?? []) found.add(value);
    }
    return found;
  }

  private growTrie(keywords: [string, Value][]): void {
    let newest = 0;
    for (const [keyword, value] of keywords) {
      let state = 0;
      for (let index = 0; index < keyword.length; index++) {
        const step = state + symbolAt(keyword, index);
        if (this.steps[step] === 0) {
          newest += WIDTH;
          this.steps[step] = newest;
        }
        state = this.steps[step] as number;
      }
      this.values.set(state, [...(this.values.get(state) ?? []), value]);
    }
  }

  /** Breadth first, each state borrows the steps and values of its longest suffix that is also a state. */
  private linkSuffixes(): void {
    const { steps, values } = this;
    const queue = [{ state: 0, suffix: 0 }];
    for (const { state, suffix } of queue) {
      for (let symbol = 0; symbol < WIDTH; symbol++) {
        const child = steps[state + symbol] as number;
        const borrowed = state === 0 ? 0 : (steps[suffix + symbol] as number);
        if (child === 0) {
          steps[state + symbol] = borrowed;
          continue;
        }
        if (borrowed < 0) values.set(child, [...(values.get(child) ?? []), ...(values.get(-borrowed) ?? [])]);
        if (values.has(child)) steps[state + symbol] = -child;
        queue.push({ state: child, suffix: Math.abs(borrowed) });
      }
    }
  }
}
