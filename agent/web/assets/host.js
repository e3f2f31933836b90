// The host's page.

import { act } from "./actions.js";
import { byId, field, html, render } from "./dom.js";
import { gibibytes, hours, label, number } from "./format.js";
import { showDesktops } from "./host_desktops.js";
import { showHostLoad } from "./host_load.js";
import { journalLines } from "./journal.js";
import { get, isAdmin, openSession, refresh } from "./session.js";
import { matches } from "./table.js";
import { dayChart } from "./timeline.js";
import { alertList, badge, bar, desktopsTile, footerText, note, readyTile, savedTile, tile } from "./widgets.js";

const journalLength = 200;
const causesInView = 5;
/** @type {JournalEvent[]} */
let events = [];
/** @type {Promise<void> | null} */
let journalUpdate = null;

/** @param {Status} status */
function showHeader({ name, mode, paused, releasing, generated }) {
  document.title = `${name} · Rouse`;
  render("title", name);
  render("badges",
    badge(mode, mode === "enforce" ? "Enforcing" : "Observing"),
    paused && badge(releasing ? "released" : "paused"),
    generated && badge("generated", "Demo: generated users"));
  const toggle = () =>
    (paused ? act("Rouse has resumed.", "POST", "resume") : act("Rouse is paused.", "POST", "pause"));
  render("controls", isAdmin() ? html("button", { onclick: toggle }, paused ? "Resume" : "Pause") : note("Read only"));
}

/** @param {Status} status */
function showNotices({ alerts, mode, paused }) {
  render("notices",
    paused && html("p", { class: "notice warn" }, html("strong", {}, "Paused."),
      " Rouse stops and starts nothing by itself until you resume. Wake requests are still served."),
    mode === "observe" && html("p", { class: "notice in-use" }, html("strong", {}, "Observing."),
      " Rouse stops nothing. The figures show what it would have done."));
  render("alerts", ...alertList(alerts, refresh));
}

/** @param {Status} status */
function showTiles({ savings, desktops, host }) {
  const money = savings.money_saved === null ? "" : `; ${number(savings.money_saved, 2)} ${savings.currency}`;
  const total = host.memory_total_bytes || 0;
  render("tiles",
    savedTile(savings, savings.hypothetical, note(`${number(savings.gib_hours_saved, 1)} GiB-hours${money}`)),
    readyTile(savings, savings.hypothetical, savings.ready_target),
    desktopsTile(desktops),
    tile("Host", label(host.state), bar(total, ["plain", total - (host.memory_available_bytes || 0)]),
      note(`${gibibytes(host.memory_available_bytes)} of ${gibibytes(host.memory_total_bytes)} memory available`)));
}

/** @param {Savings} savings */
function showCauses({ hours_not_saved }) {
  const sorted = Object.entries(hours_not_saved).sort((a, b) => b[1] - a[1]);
  const causes = sorted.filter(([, amount]) => amount > sorted[0][1] / 50).slice(0, causesInView);
  render("causes", causes.length === 0 && note("No desktop has been on without a user yet."),
    ...causes.map(([cause, amount]) => html("div", { class: "cause" },
      html("span", {}, label(cause)), html("span", { class: "quiet" }, hours(amount)),
      bar(causes[0][1], ["awake", amount]))));
}

function showJournal() {
  const search = field("journal-search").value;
  render("events", journalLines(events.filter((event) => matches(search, event.desktop, event.kind, event.text))));
}

// The journal comes from the database, which may be slow or failing just when the rest of the page is needed most.
async function updateJournal() {
  try {
    events = (await get(`events?limit=${journalLength}`)).events;
    showJournal();
  } catch (error) {
    render("events", html("p", { class: "error" }, "The journal cannot be read at present."));
  }
}

async function update() {
  const [status, { desktops }, past, forecast, host] =
    await Promise.all(["status", "desktops", "timeline", "forecast", "host"].map(get));
  const now = Date.parse(status.decided);
  showHeader(status);
  showNotices(status);
  showTiles(status);
  render("day", dayChart(past, forecast, status),
    note(status.forecast.summary, status.forecast.training && " Training is under way."));
  showCauses(status.savings);
  showDesktops(desktops, now);
  showHostLoad(host, now);
  render("footer", footerText(status.version));
  journalUpdate = journalUpdate || updateJournal().finally(() => (journalUpdate = null));
}

byId("journal-search").oninput = showJournal;
openSession(update, "On the host, \"sudo rouse token admin\" prints one. The read token can only look.");
