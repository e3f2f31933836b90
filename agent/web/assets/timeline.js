// The last day and the next: of the whole host, and of one desktop.

import { chart } from "./chart.js";
import { html, svg } from "./dom.js";
import { clock, count, day, hour, hours, minute, number, percent } from "./format.js";
import { legendKey } from "./widgets.js";

const slot = 30 * minute;

/** @param {Timeline} past @param {SessionForecast} forecast @param {Status} status */
export function dayChart(past, forecast, status) {
  const now = Date.parse(status.decided);
  const middle = (/** @type {string} */ time) => Date.parse(time) + slot / 2;
  /** @type {(name: "in_use" | "asleep") => import("./chart.js").Point[]} */
  const observed = (name) =>
    past.slots.map((one) => [Math.min(now, middle(one.time)), one.observed ? one[name] : null]);
  return chart({
    title: "Desktops in use and asleep over the last day, and the sessions forecast for the next",
    from: now - day,
    to: now + day,
    now,
    leastTop: 2,
    format: number,
    series: [
      { title: "In use", tone: "in-use", shape: "area", points: observed("in_use") },
      { title: status.savings.hypothetical ? "Would sleep" : "Asleep", tone: "asleep", points: observed("asleep") },
      {
        title: forecast.slots.length > 0 ? "Forecast sessions" : "No forecast of sessions yet",
        tone: "forecast",
        shape: "dashed",
        points: forecast.slots.map((one) => [Math.max(now, middle(one.time)), one.sessions]),
      },
    ],
  });
}

/** @param {DesktopDetail} detail */
function stripInWords({ sessions, asleep, forecast }) {
  const slept = asleep.reduce((sum, span) => sum + Date.parse(span.to) - Date.parse(span.from), 0) / hour;
  const past = `In the last day: ${count(sessions.length, "session")}, and ${hours(slept)} asleep.`;
  if (forecast.length === 0) return `${past} It has no forecast.`;
  const peak = forecast.reduce((best, one) => (one.chance > best.chance ? one : best));
  return `${past} A logon is likeliest in the half hour from ${clock(peak.time)} (${percent(peak.chance)}).`;
}

/**
 * A bar's height is the square root of the chance, since a few percent are enough to keep a desktop on.
 * @param {DesktopDetail | undefined} detail @param {number} now
 */
export function desktopStrip(detail, now) {
  if (!detail) return svg("svg", { class: "strip", "aria-hidden": true });
  /** @type {(tone: string, from: number, to: number, height: number) => SVGElement} */
  const block = (tone, from, to, height) => {
    const [left, right] = [from, to].map((time) => Math.max(0, 50 + 50 * (time - now) / day));
    const width = Math.max(0.4, right - left).toFixed(2);
    return svg("path", { class: tone, d: `M${left.toFixed(2)} 1h${width}v-${height.toFixed(2)}h-${width}z` });
  };
  /** @type {(tone: string, list: Span[], height: number) => SVGElement[]} */
  const spans = (tone, list, height) =>
    list.map(({ from, to }) => block(tone, Date.parse(from), Date.parse(to), height));
  const chances = detail.forecast.filter(({ chance }) => chance >= 0.001).map(({ time, chance }) =>
    block("forecast", Math.max(now, Date.parse(time)), Date.parse(time) + slot, Math.sqrt(chance)));
  return svg("svg", { class: "strip", role: "img", viewBox: "0 0 100 1", preserveAspectRatio: "none" },
    svg("title", {}, stripInWords(detail)),
    ...spans("asleep", detail.asleep, 0.35), ...spans("in-use", detail.sessions, 1), ...chances,
    svg("line", { class: "now", x1: 50, x2: 50, y2: 1 }));
}

export const stripScale = () =>
  html("span", { class: "scale" }, ...["−24 h", "now", "+24 h"].map((text) => html("span", {}, text)));

export const stripLegend = () => html("p", { class: "legend" },
  legendKey("in-use", "In use"), legendKey("asleep", "Asleep"), legendKey("forecast", "Chance of a logon"));
