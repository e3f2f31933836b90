// The console's page.

import { desktopButtons } from "./actions.js";
import { byId, field, html, render } from "./dom.js";
import { count, gibibytes, hours, moment, number, percent } from "./format.js";
import { causeOf, get, isAdmin, openSession, refresh } from "./session.js";
import { Table, mainSearch, matches } from "./table.js";
import {
  alertList, badge, bar, desktopsBar, desktopsTile, footerText, legendKey, note, readyTile, savedTile, stateCell, tile,
  whyCell,
} from "./widgets.js";

/** @typedef {NonNullable<FleetHost["last_report"]>} LastReport */

const worstFirst = ["unreachable", "stale", "waiting", "ok"];
const lightestFirst = ["light", "busy", "overloaded", "unknown"];
/** @type {FleetHost[]} */
let hosts = [];

/**
 * A column of what a host last reported.
 * @param {string} title
 * @param {(report: LastReport) => number} order
 * @param {(report: LastReport) => import("./dom.js").Child[]} cell
 * @returns {import("./table.js").TableColumn<FleetHost>}
 */
const reported = (title, order, cell) => ({
  title,
  kind: "fact",
  order: ({ last_report }) => (last_report ? order(last_report) : -1),
  cell: ({ last_report, health }) =>
    [last_report ? html("div", { class: health !== "ok" && "outdated" }, ...cell(last_report)) : "–"],
});

/** @param {FleetHost} host */
const healthCell = ({ health, trouble, last_report }) => [
  badge(health, health === "ok" ? "OK" : undefined),
  last_report !== null && last_report.mode === "observe" && badge("observe", "Observing"),
  last_report !== null && last_report.paused && badge("paused"),
  trouble && note(trouble),
  last_report !== null && health !== "ok" && note(`Figures from ${moment(last_report.at)}`),
];

/** @type {Table<FleetHost>} */
const hostTable = new Table("host-table", {
  key: (host) => host.name,
  limit: 25,
  columns: [
    {
      title: "Host",
      kind: "name",
      order: (host) => host.name,
      cell: (host) => [html("a", { href: `${host.url}/`, target: "_blank", rel: "noreferrer" }, host.name)],
    },
    {
      title: "Health",
      kind: "why",
      order: (host) => `${worstFirst.indexOf(host.health)} ${host.name}`,
      cell: healthCell,
    },
    reported("Load", (last) => lightestFirst.indexOf(last.state), (last) => [badge(last.state)]),
    reported("Desktops", (last) => last.desktops.total, ({ desktops }) =>
      [`${number(desktops.asleep)} of ${number(desktops.total)} asleep`, desktopsBar(desktops)]),
    reported("Free memory", (last) => last.memory_available_bytes || 0, (last) =>
      [gibibytes(last.memory_available_bytes)]),
    reported("Saved", (last) => last.savings.hours_saved, (last) =>
      [hours(last.savings.hours_saved), last.mode === "observe" && note("if it enforced")]),
    reported("Ready rate", (last) => last.savings.ready_rate || 0, (last) => [percent(last.savings.ready_rate, 1)]),
  ],
});
hostTable.sortedBy = hostTable.shape.columns[1];

/** @type {Table<FoundDesktop>} */
const foundTable = new Table("found-table", {
  key: (desktop) => `${desktop.host} ${desktop.id}`,
  limit: 10,
  columns: [
    { title: "Desktop", kind: "name", cell: ({ name }) => [html("span", {}, name)] },
    { title: "User", kind: "user", cell: ({ user }) => [html("span", {}, user)] },
    {
      title: "Host",
      kind: "user",
      cell: ({ host, health }) => [html("span", {}, `${host} `, health !== "ok" && badge(health))],
    },
    { title: "State", kind: "state", cell: stateCell },
    { title: "Why, and what next", kind: "why", cell: whyCell },
    {
      title: "Actions",
      kind: "actions",
      cell: (desktop) =>
        desktopButtons(desktop, `hosts/${encodeURIComponent(desktop.host)}/desktops/${encodeURIComponent(desktop.id)}`),
    },
  ],
});

/** @type {Table<Candidate>} */
const placementTable = new Table("placement-table", {
  key: (host) => host.name,
  limit: 5,
  columns: [
    { title: "Host, best first", kind: "name", cell: ({ name }) => [html("span", {}, name)] },
    { title: "Verdict", kind: "why", cell: (host) => [host.suitable ? badge("ok", "Fits") : `No: ${host.objection}`] },
    { title: "Load", kind: "fact", cell: (host) => [badge(host.state)] },
    { title: "Free memory", kind: "fact", cell: (host) => [gibibytes(host.memory_available_bytes)] },
    {
      title: "Peak sessions",
      kind: "fact",
      cell: ({ peak_sessions }) => [peak_sessions === null ? "Unknown" : number(peak_sessions)],
    },
    { title: "Left at the peak", kind: "fact", cell: (host) => [gibibytes(host.headroom_bytes)] },
  ],
});

/** @param {FleetStatus} status */
function showTotals({ hosts: health, desktops, savings, hypothetical_savings: observed }) {
  const onlyObserved = savings.desktop_hours === 0 && observed.desktop_hours > 0;
  const shown = onlyObserved ? observed : savings;
  render("tiles",
    savedTile(shown, onlyObserved, !onlyObserved && observed.hours_saved > 0 &&
      note(`Observing hosts would add ${hours(observed.hours_saved)}`)),
    readyTile(shown, onlyObserved),
    desktopsTile(desktops),
    tile("Hosts", number(health.total),
      bar(health.total, ["good", health.ok], ["warn", health.stale], ["bad", health.unreachable]),
      html("p", { class: "legend" }, legendKey("good", `${number(health.ok)} OK`),
        legendKey("warn", `${number(health.stale)} stale`),
        legendKey("bad", `${number(health.unreachable)} unreachable`))));
}

function showHosts() {
  hostTable.show(hosts.filter((host) => matches(field("host-search").value, host.name, host.health)),
    hosts.length > 0 ? "No host matches." : "The console's settings list no hosts. Add some, and reload the service.");
}

/**
 * Shows the answer to a question that the user may still be typing, unless it has changed meanwhile.
 * @param {Table<any>} table @param {() => string} question @param {(answer: any) => void} show
 */
async function ask(table, question, show) {
  const path = question();
  try {
    const answer = await get(path);
    if (path === question()) show(answer);
  } catch (error) {
    if (path === question()) table.show([], causeOf(error));
  }
}

async function findDesktops() {
  const search = () => field("search").value.trim();
  if (!search()) {
    render("found-count");
    return foundTable.show([], "Type part of a user's or a desktop's name.");
  }
  await ask(foundTable, () => `desktops?q=${encodeURIComponent(search())}`, (answer) => {
    const cut = answer.matches > answer.desktops.length ? `the first ${answer.desktops.length} of ` : "";
    render("found-count", cut + count(answer.matches, "desktop"));
    foundTable.show(answer.desktops, "No desktop matches.");
  });
}

const rankHosts = () => ask(placementTable,
  () => `placement?memory=${field("memory").valueAsNumber || 0}GiB&for=${field("length").value}`,
  (answer) => placementTable.show(answer.hosts, "There are no hosts."));

async function update() {
  const [status, listed] = await Promise.all([get("status"), get("hosts"), findDesktops(), rankHosts()]);
  hosts = listed.hosts;
  render("badges", status.generated && badge("generated", "Includes demos: generated users"));
  render("controls", !isAdmin() && note("Read only"));
  render("alerts", ...alertList(status.alerts, refresh));
  showTotals(status);
  showHosts();
  render("footer", `${footerText(status.version)} Hosts are polled every ${status.poll_seconds} s.`);
}

mainSearch("search", findDesktops);
byId("host-search").oninput = showHosts;
byId("memory").oninput = byId("length").onchange = rankHosts;
openSession(update, "It is in admin.token or read.token, in the console's state folder (/var/lib/rouse-console).");
