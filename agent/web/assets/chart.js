import { html, svg } from "./dom.js";
import { clock, hour, minute } from "./format.js";
import { legendKey } from "./widgets.js";

/** @typedef {[time: number, value: number | null]} Point */
/** @typedef {{title: string, tone: string, points: Point[], shape?: "area" | "dashed"}} Series */

const tickSteps = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * minute);

/**
 * Round times on the reader's clock.
 * @param {number} from @param {number} to
 */
function timeTicks(from, to) {
  const step = tickSteps.find((one) => (to - from) / one <= 5) || 24 * hour;
  const offset = new Date(to).getTimezoneOffset() * minute;
  const ticks = [];
  for (let time = Math.ceil((from - offset) / step) * step + offset; time < to; time += step) ticks.push(time);
  return ticks;
}

/**
 * A round number at or above the value, whose half is round too.
 * @param {number} value
 */
function roundTop(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 4, 6, 8].find((factor) => factor * power >= value) || 10);
}

/**
 * Splits at missing values, so that a line shows its gaps.
 * @param {Point[]} points
 */
function runsOf(points) {
  /** @type {[number, number][][]} */
  const runs = [[]];
  for (const [time, value] of points) {
    if (value === null) runs.push([]);
    else runs[runs.length - 1].push([time, value]);
  }
  return runs.filter((run) => run.length > 0);
}

/**
 * @param {object} chart
 * @param {string} chart.title
 * @param {number} chart.from
 * @param {number} chart.to
 * @param {number} [chart.now] Marked with a line.
 * @param {number} chart.leastTop The scale reaches at least this far.
 * @param {(value: number) => string} chart.format
 * @param {Series[]} chart.series
 */
export function chart({ title, from, to, now, leastTop, format, series }) {
  const top = roundTop(Math.max(leastTop, ...series.flatMap(({ points }) => points.map(([, value]) => value || 0))));
  const x = (/** @type {number} */ time) => (100 * (time - from) / Math.max(1, to - from)).toFixed(2);
  const y = (/** @type {number} */ value) => (100 - 100 * value / top).toFixed(2);
  const paths = series.flatMap(({ tone, points, shape }) => runsOf(points).flatMap((run) => {
    const line = `M${run.map(([time, value]) => `${x(time)} ${y(value)}`).join("L")}h0`;
    return [
      shape === "area" && svg("path", { class: `area ${tone}`, d: `${line}V100H${x(run[0][0])}z` }),
      svg("path", { class: `line ${tone}${shape === "dashed" ? " dashed" : ""}`, d: line }),
    ];
  }));
  const levels = [0, top / 2, top].flatMap((value) => [
    svg("line", { x2: "100%", y1: `${y(value)}%`, y2: `${y(value)}%` }),
    svg("text", { x: -8, y: `${y(value)}%`, dy: 4, "text-anchor": "end" }, format(value)),
  ]);
  const times = timeTicks(from, to).map((time) =>
    svg("text", { x: `${x(time)}%`, y: "100%", dy: 18, "text-anchor": "middle" }, clock(time)));
  const present = now === undefined ? [] : [
    svg("line", { class: "now", x1: `${x(now)}%`, x2: `${x(now)}%`, y2: "100%" }),
    svg("text", { x: `${x(now)}%`, dy: -5, "text-anchor": "middle" }, "now"),
  ];
  return html("figure", { class: "chart" },
    html("figcaption", { class: "legend" }, ...series.map((one) => legendKey(one.tone, one.title))),
    svg("svg", { role: "img", "aria-label": title }, ...levels, ...times, ...present,
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, ...paths)));
}
