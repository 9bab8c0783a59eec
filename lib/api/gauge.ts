/** One metric in Prometheus's text format. */
export class Gauge {
  private readonly series = new Map<string, number>();

  constructor(
    private readonly name: string,
    private readonly help: string,
  ) {}

  /** Amounts with the same labels are summed, since a scrape that repeats a series is refused. */
  add(labels: Record<string, string>, amount: number): this {
    const pairs = Object.entries(labels).map(
      ([name, value]) => `${name}="${value.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n")}"`,
    );
    const key = pairs.length > 0 ? `{${pairs.join(",")}}` : "";
    this.series.set(key, (this.series.get(key) ?? 0) + amount);
    return this;
  }

  toString(): string {
    const samples = Array.from(this.series, ([labels, value]) => `${this.name}${labels} ${value}\n`);
    return `# HELP ${this.name} ${this.help}\n# TYPE ${this.name} gauge\n${samples.join("")}`;
  }
}
