// The host's samples and probes.

import { chart } from "./chart.js";
import { html, render } from "./dom.js";
import { minute, number, percent } from "./format.js";
import { note } from "./widgets.js";

/** @type {(seconds: number[], values: Column) => import("./chart.js").Point[]} */
const pointsOf = (seconds, values) => seconds.map((time, index) => [1000 * time, values[index]]);

/** @param {number[]} seconds @param {number} now */
function spanOf(seconds, now) {
  const to = Math.max(now, 1000 * (seconds[seconds.length - 1] || 0));
  return { from: Math.min(to - minute / 2, 1000 * seconds[0] || to), to };
}

/** @param {HostReport} report @param {number} now */
function loadChart({ series: { samples } }, now) {
  return chart({
    title: "The host's use of CPU, memory and disk",
    ...spanOf(samples.unix_time, now),
    leastTop: 1,
    format: percent,
    series: [
      { title: "CPU", tone: "in-use", shape: "area", points: pointsOf(samples.unix_time, samples.cpu_busy_ratio) },
      { title: "Memory", tone: "asleep", points: pointsOf(samples.unix_time, samples.memory_used_ratio) },
      { title: "Disk", tone: "awake", points: pointsOf(samples.unix_time, samples.disk_busy_ratio) },
    ],
  });
}

/** @param {HostReport} report @param {number} now */
function probeChart({ series: { probes }, probe }, now) {
  const { from, to } = spanOf(probes.unix_time, now);
  /** @type {(title: string, tone: string, seconds: number) => import("./chart.js").Series} */
  const bound = (title, tone, seconds) => ({ title, tone, shape: "dashed", points: [[from, seconds], [to, seconds]] });
  return chart({
    title: "How long the probe's tasks took",
    from,
    to,
    leastTop: 0.002,
    format: (seconds) => (seconds < 1 ? `${number(1000 * seconds)} ms` : `${number(seconds, 1)} s`),
    series: [
      { title: "Probe time", tone: "in-use", points: pointsOf(probes.unix_time, probes.task_seconds) },
      ...(probe ? [bound("Busy", "warn", probe.busy_seconds)] : []),
      ...(probe ? [bound("Overloaded", "bad", probe.overloaded_seconds)] : []),
    ],
  });
}

/** @param {HostReport} report @param {number} now */
export function showHostLoad(report, now) {
  render("host-load",
    note(report.summary),
    html("div", { class: "halves" }, loadChart(report, now), probeChart(report, now)),
    ...Object.entries(report.failing).map(([part, cause]) => html("p", { class: "error" }, `${part}: ${cause}`)));
}
