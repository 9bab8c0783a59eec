const COMMAND = "(?:sudo )?(?:kubectl|k|oc|stern|flux|helm|cat|tail|docker|journalctl|logcli|gcloud)";

const FORMS = [
  // A code fence, and YAML's document separator
  String.raw`(?:\x60{3,4}|~{3}) ?[\w.=-]{0,40}\s*$|---\s*$`,
  // A short prompt, or none, and the command typed at it
  `[$❯➜λ] |[%#>] ?${COMMAND} |(?:kubectl|oc) (?:-|logs|get|describe|events)`,
  // PowerShell and cmd.exe
  String.raw`PS [A-Z/][^>]{0,200}> |[A-Z]:\\[^>]{0,200}>`,
  // bash and zsh
  String.raw`(?:\([\w-]{1,40}\) )?\[?[\w.-]{1,40}@[\w.-]{1,80}[:[ ][^$#%]{0,200}[$#%](?: |$)|[~/][^\s$]{0,200} ?\$ `,
  // stern announcing a container
  String.raw`[+-] (?:\S{1,63} )?\S{1,253} › `,
];

/** A line that a terminal or a page put around the log. */
export const DECORATION = new RegExp(`^(?:${FORMS.join("|")})`);

/** Takes off the marks of a quotation, or of inline code, that the whole paste is in. */
export class Markdown {
  private quoted = false;
  private inCode = false;

  get active(): boolean {
    return this.quoted || this.inCode;
  }

  strip(line: string, isFirst: boolean): string {
    if (isFirst) this.quoted ||= line.startsWith("> ") && !DECORATION.test(line);
    let text = this.quoted ? line.replace(/^> ?/, "") : line;
    if (isFirst && text[0] === "`" && !DECORATION.test(text)) {
      this.inCode = true;
      text = text.replace(/^`{1,3}/, "");
    }
    if (!this.inCode || !text.endsWith("`")) return text;
    this.inCode = false;
    return text.slice(0, text.endsWith("```") ? -3 : -1);
  }
}
