import type { AttemptLine, ComparedLine } from "@/lib/model/api/attempts";

/** The same place in the code says the same words, with other numbers and ids. */
function wordingOf({ level, message }: AttemptLine): string {
  return `${level} ${message.slice(0, 300).replace(/[\w.:-]*\d[\w.:µ-]*/g, "#")}`;
}

/** Pairs as many lines as can be paired in order, so that what is left shows where two attempts parted. */
export function compareLines(failing: AttemptLine[], good: AttemptLine[]): ComparedLine[] {
  const [left, right] = [failing.map(wordingOf), good.map(wordingOf)];
  const width = right.length + 1;
  const pairs = new Uint16Array((left.length + 1) * width);
  const pairsFrom = (i: number, j: number): number => pairs[i * width + j] ?? 0;
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      pairs[i * width + j] =
        left[i] === right[j] ? pairsFrom(i + 1, j + 1) + 1 : Math.max(pairsFrom(i + 1, j), pairsFrom(i, j + 1));
    }
  }

  const compared: ComparedLine[] = [];
  for (let [i, j] = [0, 0]; i < left.length || j < right.length; ) {
    if (left[i] === right[j]) compared.push({ failing: failing[i++], good: good[j++] });
    else if (j < right.length && pairsFrom(i, j + 1) >= pairsFrom(i + 1, j)) compared.push({ good: good[j++] });
    else compared.push({ failing: failing[i++] });
  }
  return compared;
}
