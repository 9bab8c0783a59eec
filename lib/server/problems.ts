import { redact } from "@/lib/parsing/redact";

/** What is wrong just now, one sentence for each part. Each is printed once, when it begins. */
export class Problems {
  private readonly byPart = new Map<string, string>();

  constructor(private readonly print: (message: string) => void) {}

  /** Undefined says that the part is well again. */
  set(part: string, unredacted: string | undefined): void {
    const problem = unredacted && redact(unredacted);
    if (problem && !this.list().includes(problem)) this.print(problem);
    if (problem) this.byPart.set(part, problem);
    else this.byPart.delete(part);
  }

  list(...parts: string[]): string[] {
    const chosen = [...this.byPart].filter(([part]) => parts.length === 0 || parts.includes(part));
    return [...new Set(chosen.map(([, problem]) => problem))];
  }
}
