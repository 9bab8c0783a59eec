/** Node.js takes a header's bytes for Latin-1, where Go programs and proxies read and write UTF-8. */
export function toHeader(text: string): string {
  return Buffer.from(text).toString("latin1");
}

export function fromHeader(value: string): string {
  return Buffer.from(value, "latin1").toString();
}
