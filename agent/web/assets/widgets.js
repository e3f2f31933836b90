// The pieces that both pages are made of.

import { html, svg } from "./dom.js";
import { count, hours, label, moment, number, percent } from "./format.js";

/** @typedef {import("./dom.js").Child} Child */

/** @type {Record<string, string>} */
const tones = {
  "running": "awake", "starting": "awake", "stopping": "asleep", "asleep": "asleep", "would-sleep": "asleep",
  "in-use": "in-use", "light": "good", "ok": "good", "enforce": "good", "resolved": "good", "action": "asleep",
  "request": "in-use", "observe": "in-use", "busy": "warn", "stale": "warn", "paused": "warn", "released": "warn",
  "held": "warn", "overloaded": "bad", "unreachable": "bad", "alert": "bad",
};

/** @param {string} name One of the API's names for a state. */
export const badge = (name, text = label(name)) => html("span", { class: `badge ${tones[name] || "plain"}` }, text);
/** @param {Child[]} children */
export const note = (...children) => html("p", { class: "quiet" }, ...children);
/** @param {string} tone @param {string} text */
export const legendKey = (tone, text) => html("span", { class: `key ${tone}` }, text);
/** @param {string} title @param {string} figure @param {Child[]} rest */
export const tile = (title, figure, ...rest) =>
  html("div", { class: "card tile" }, html("h2", {}, title), html("p", { class: "figure" }, figure), ...rest);

/**
 * Shares of a whole, side by side.
 * @param {number} whole @param {[tone: string, amount: number][]} parts
 */
export function bar(whole, ...parts) {
  let before = 0;
  return svg("svg", { class: "bar", "aria-hidden": true }, ...parts.map(([tone, amount]) => {
    const width = whole > 0 ? 100 * amount / whole : 0;
    before += width;
    return svg("rect", { class: tone, x: `${before - width}%`, width: `${width}%`, height: "100%" });
  }));
}

/** @param {Counts} counts */
const awakeIdle = (counts) => Math.max(0, counts.running - counts.in_use);

/** @param {Counts} counts */
export const desktopsBar = (counts) =>
  bar(counts.total, ["in-use", counts.in_use], ["awake", awakeIdle(counts)], ["asleep", counts.asleep]);

/** @param {Counts} counts */
export const desktopsTile = (counts) => tile("Desktops", number(counts.total), desktopsBar(counts),
  html("p", { class: "legend" },
    legendKey("in-use", `${number(counts.in_use)} in use`),
    legendKey("awake", `${number(awakeIdle(counts))} on`),
    legendKey("asleep", `${number(counts.asleep)} asleep`)));

/** @param {Saved} saved @param {boolean} hypothetical @param {Child[]} more */
export const savedTile = (saved, hypothetical, ...more) =>
  tile(hypothetical ? "Would have saved" : "Saved", hours(saved.hours_saved),
    bar(saved.desktop_hours, ["asleep", saved.hours_saved]),
    note(`${percent(saved.hours_saved / saved.desktop_hours || 0)} of desktop time, last 30 days`), ...more);

/** @param {Saved} saved @param {boolean} hypothetical */
export function readyTile({ ready_rate, logons }, hypothetical, target = 0) {
  const rate = ready_rate || 0;
  return tile(hypothetical ? "Ready rate would be" : "Ready rate", percent(ready_rate, 1),
    bar(1, [rate < target ? "warn" : "good", rate]),
    note(logons > 0 ? `Of ${count(logons, "logon")}` : "No logons yet",
      target > 0 && `; target ${percent(target, 1)}`));
}

/** @param {Desktop} desktop */
export function stateOf({ power, presence, would_sleep }) {
  if (power !== "running") return power;
  return presence === "connected" ? "in-use" : would_sleep ? "would-sleep" : power;
}

/** @param {Desktop} desktop */
export function stateCell(desktop) {
  const state = stateOf(desktop);
  return [
    badge(state, state === "running" ? "On" : label(state)),
    Boolean(desktop.held_until) && badge("held"),
    state !== "in-use" && note(desktop.presence === "unknown" ? "Presence unknown" : label(desktop.presence)),
  ];
}

/** @param {Desktop} desktop */
export const whyCell = (desktop) => [html("p", {}, desktop.reason), note(desktop.next)];

const alertsInView = 3;
let showsAllAlerts = false;

/** @param {Alert[]} alerts @param {() => void} redraw */
export function alertList(alerts, redraw) {
  const toggle = () => {
    showsAllAlerts = !showsAllAlerts;
    redraw();
  };
  return [
    ...(showsAllAlerts ? alerts : alerts.slice(0, alertsInView)).map((alert) => html("p", { class: "notice bad" },
      html("strong", {}, [alert.host, alert.desktop].filter(Boolean).join(" / ") || label(alert.kind)),
      ` ${alert.text} `,
      html("span", { class: "quiet" }, `Since ${moment(alert.since)}`))),
    alerts.length > alertsInView && html("button", { "data-key": "more", onclick: toggle },
      showsAllAlerts ? "Show fewer alerts" : `Show all ${count(alerts.length, "alert")}`),
  ];
}

/** @param {string} version */
export const footerText = (version) =>
  `Rouse ${version}. Charts and time stamps are in your time zone, ` +
  `${Intl.DateTimeFormat().resolvedOptions().timeZone}; times within sentences are in the desktop's.`;
