// Small live charts of the server's main metrics.
import { Interval, Scrape } from "../link/metrics";
import { poll } from "../timing";
import { element, part } from "./dom";
import { formatBytes, formatNumber } from "./format";

interface Measure {
  title: string;
  /** Gives NaN if nothing measurable happened in the interval. */
  read: (interval: Interval) => number;
  format: (value: number) => string;
}

const perSecond = (value: number): string => `${formatNumber(value)}/s`;
const milliseconds = (seconds: number): string => `${formatNumber(1000 * seconds)} ms`;
const cacheRequests = "tile_cache_requests_total";

const measures: Measure[] = [
  {
    title: "Edits",
    read: (last) => last.rate("edits_total", 'outcome="accepted"'),
    format: perSecond,
  },
  {
    title: "Refused or failed",
    read: (last) =>
      last.rate("edits_total", 'outcome="refused"') + last.rate("edits_total", 'outcome="failed"'),
    format: perSecond,
  },
  { title: "Commit time", read: (last) => last.mean("commit_seconds"), format: milliseconds },
  {
    title: "Viewers",
    read: (last) => last.now.sum("streams", 'kind="view"'),
    format: formatNumber,
  },
  {
    title: "Tiles meshed",
    read: (last) => last.rate("tile_build_seconds_count"),
    format: perSecond,
  },
  { title: "Tile time", read: (last) => last.mean("tile_build_seconds"), format: milliseconds },
  {
    title: "Cache hits",
    read: (last) => last.increase(cacheRequests, 'result="hit"') / last.increase(cacheRequests),
    format: (share) => `${Math.round(100 * share)}%`,
  },
  { title: "Cache size", read: (last) => last.now.sum("tile_cache_bytes"), format: formatBytes },
  {
    title: "Tiles sent",
    read: (last) => last.rate("sent_bytes_total", 'method="StreamView"'),
    format: (bytes) => `${formatBytes(bytes)}/s`,
  },
  {
    title: "Log length",
    read: (last) => last.now.sum("head_sequence"),
    format: (count) => count.toLocaleString("en"),
  },
];

const intervalMilliseconds = 2000;
const pointCount = 45;
const svgNamespace = "http://www.w3.org/2000/svg";

class Chart {
  readonly figure: HTMLElement;

  private readonly values: number[] = [];
  private readonly latest = element("strong", "", "–");
  private readonly peak = element("span", "quiet");
  private readonly bars = document.createElementNS(svgNamespace, "path");

  constructor(private readonly measure: Measure) {
    const plot = document.createElementNS(svgNamespace, "svg");
    plot.setAttribute("viewBox", `0 0 ${pointCount} 1`);
    plot.setAttribute("preserveAspectRatio", "none");
    plot.append(this.bars);
    const caption = element("figcaption", "quiet", measure.title);
    this.figure = element("figure", "chart", caption, this.latest, plot, this.peak);
  }

  /** With no interval, the server did not answer. */
  add(interval?: Interval): void {
    const { read, format } = this.measure;
    const reading = interval ? read(interval) : NaN;
    const value = Number.isFinite(reading) ? reading : NaN;
    this.values.unshift(value);
    this.values.splice(pointCount);
    const peak = Math.max(0, ...this.values.filter(Number.isFinite));
    const bars = this.values.map((each, age) =>
      each > 0 ? `M${pointCount - 1 - age} 1v${-each / peak}h0.7V1z` : "",
    );
    this.bars.setAttribute("d", bars.join(""));
    this.latest.textContent = Number.isFinite(value) ? format(value) : "–";
    this.peak.textContent = `peak ${format(peak)}`;
  }
}

export function showCharts(): void {
  const charts = measures.map((measure) => new Chart(measure));
  part("charts").append(...charts.map(({ figure }) => figure));
  let before: Scrape | undefined;
  poll(async () => {
    const now = await Scrape.take().catch(() => undefined);
    const interval = before && now && new Interval(before, now);
    before = now;
    for (const chart of charts) {
      chart.add(interval);
    }
  }, intervalMilliseconds);
}
