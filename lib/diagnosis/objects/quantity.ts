/** Kubernetes quantities, in thousandths so that `100m` is whole. */
export interface Quantity {
  millis: bigint;
  binary: boolean;
}

const DECIMAL = ["m", "", "k", "M", "G", "T", "P", "E"];
const BINARY = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

export function parseQuantity(text: string | undefined): Quantity | undefined {
  const [, whole, fraction = "", suffix = ""] =
    /^(\d{1,24})(?:\.(\d{1,9}))?(m|k|[MGTPE]|[KMGTPE]i)?$/.exec(text ?? "") ?? [];
  if (!whole) return undefined;
  const binary = suffix.endsWith("i");
  const unit = binary ? 1000n * 1024n ** BigInt(BINARY.indexOf(suffix)) : 1000n ** BigInt(DECIMAL.indexOf(suffix));
  return { millis: (BigInt(whole + fraction) * unit) / 10n ** BigInt(fraction.length), binary };
}

/** The canonical form, which is what the API server stores. */
export function formatQuantity({ millis, binary }: Quantity): string {
  if (millis === 0n) return "0";
  const inBinary = binary && millis % (1000n * 1024n) === 0n;
  const [base, suffixes] = inBinary ? [1024n, BINARY] : [1000n, DECIMAL];
  let amount = inBinary ? millis / 1000n : millis;
  let step = 0;
  for (; amount % base === 0n && step < suffixes.length - 1; step++) amount /= base;
  return `${amount}${suffixes[step]}`;
}

/** Reads `pods=1,requests.cpu=100m`. */
export function parseResourceList(text: string = ""): Map<string, Quantity> {
  return new Map(
    text.split(",").flatMap((pair) => {
      const [name = "", amount] = pair.trim().split("=");
      const quantity = parseQuantity(amount);
      return quantity && /^[a-z][\w./-]*$/i.test(name) ? [[name, quantity] as const] : [];
    }),
  );
}
