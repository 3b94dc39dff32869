/** One reading of /metrics. */
export class Scrape {
  private readonly samples: { name: string; labels: string; value: number }[];

  constructor(
    text: string,
    readonly seconds: number,
  ) {
    this.samples = [...text.matchAll(/^voxelforge_(\w+)(\{.*\})? (\S+)$/gm)].map(
      ([, name, labels = "", value]) => ({ name, labels, value: Number(value) }),
    );
  }

  static async take(): Promise<Scrape> {
    const response = await fetch("metrics", { signal: AbortSignal.timeout(20_000) });
    if (!response.ok) {
      throw new Error(`/metrics answered ${response.status}`);
    }
    return new Scrape(await response.text(), performance.now() / 1000);
  }

  /** The names of the metrics that only rise. */
  get counters(): string[] {
    const names = new Set(this.samples.map(({ name }) => name));
    return [...names].filter((name) => /_(total|seconds_count|seconds_sum)$/.test(name));
  }

  /** Adds up the series of a metric, named without its prefix, that have a label such as `a="b"`. */
  sum(name: string, label = ""): number {
    return this.samples
      .filter((sample) => sample.name === name && sample.labels.includes(label))
      .reduce((total, sample) => total + sample.value, 0);
  }
}

/** What happened between two readings. */
export class Interval {
  private readonly isUnbroken: boolean;

  constructor(
    private readonly before: Scrape,
    readonly now: Scrape,
  ) {
    this.isUnbroken = before.counters.every((name) => now.sum(name) >= before.sum(name));
  }

  /** NaN across a restart, or between two nodes: their counters have nothing in common. */
  increase(name: string, label = ""): number {
    return this.isUnbroken ? this.now.sum(name, label) - this.before.sum(name, label) : NaN;
  }

  rate(name: string, label = ""): number {
    return this.increase(name, label) / (this.now.seconds - this.before.seconds);
  }

  /** The mean of a histogram's observations, or NaN if there were none. */
  mean(name: string): number {
    return this.increase(`${name}_sum`) / this.increase(`${name}_count`);
  }
}
