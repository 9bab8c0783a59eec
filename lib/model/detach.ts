/** V8 keeps a whole chunk of a file alive for as long as any slice of it is kept. */
export function detach(text: string): string {
  return ` ${text}`.slice(1);
}
