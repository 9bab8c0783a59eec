import { indentOf } from "./section";

type Condition = Record<string, string>;

const FIELD = /^(Type|Status|Reason|Message|Severity|Observed Generation|Last \w{1,20} Time):\s*(.*)$/;
const MAX_CONDITIONS = 100;
const MAX_MESSAGE_LENGTH = 32_768;

function keyOf(title: string): string {
  return title.charAt(0).toLowerCase() + title.slice(1).replaceAll(" ", "");
}

/** The conditions in `kubectl describe`: a table for built-in kinds, and a run of fields each for custom ones. */
export class DescribedConditions {
  readonly deletion: { deletionTimestamp?: string; finalizers?: string[] } = {};
  inMessage = false;
  private readonly conditions: Condition[] = [];
  private block: { title: string; indent: number } | undefined;
  private columns: string[] | undefined;

  /** A bare `Ready False`, with no reason and no time, is what any starting pod shows. */
  get all(): Condition[] {
    return this.conditions.filter(({ type, reason, message }) => type && (reason || message));
  }

  take(line: string): void {
    const text = line.trim();
    const indent = indentOf(line);
    const field = FIELD.exec(text);
    const last = this.conditions.at(-1);
    if (this.inMessage && last && !field && text !== "Events:" && !(indent > 0 && /^[A-Z][\w ]{0,60}:/.test(text))) {
      if ((last.message?.length ?? 0) < MAX_MESSAGE_LENGTH) last.message += `\n${text}`;
      return;
    }
    this.inMessage = false;
    if (this.block && indent <= this.block.indent) this.block = undefined;
    if (text === "Conditions:" || text === "Finalizers:") {
      this.block = { title: text, indent };
      this.columns = undefined;
    } else if (text.startsWith("Deletion Timestamp:")) {
      this.deletion.deletionTimestamp = text.slice(text.indexOf(":") + 1).trim();
    } else if (this.block?.title === "Finalizers:") {
      this.deletion.finalizers = [...(this.deletion.finalizers ?? []).slice(0, MAX_CONDITIONS), text];
    } else if (this.block && this.conditions.length < MAX_CONDITIONS) {
      if (field) this.addField(keyOf(field[1] ?? ""), field[2] ?? "");
      else this.addRow(text);
    }
  }

  private addField(key: string, value: string): void {
    const last = this.conditions.at(-1);
    // The fields are sorted, so `Type` ends a condition.
    if (last && !("type" in last) && !(key in last)) last[key] = value;
    else this.conditions.push({ [key]: value });
    this.inMessage = key === "message";
  }

  private addRow(text: string): void {
    const cells = text.split(/\s{2,}|\t/);
    if (cells[0] === "Type") this.columns = cells.map(keyOf);
    else if (this.columns && !text.startsWith("-")) {
      const { columns } = this;
      const row = [...cells.slice(0, columns.length - 1), cells.slice(columns.length - 1).join("  ")];
      this.conditions.push(Object.fromEntries(columns.map((column, index) => [column, row[index] ?? ""])));
    }
  }
}
