// The host's table of desktops, and the dialog about one of them.

import { desktopButtons } from "./actions.js";
import { byId, field, html, render } from "./dom.js";
import { gibibytes, label, minute, moment, number } from "./format.js";
import { journalLines } from "./journal.js";
import { causeOf, get } from "./session.js";
import { Table, mainSearch, matches } from "./table.js";
import { desktopStrip, stripLegend, stripScale } from "./timeline.js";
import { note, stateCell, stateOf, whyCell } from "./widgets.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("desktop"));
/** @type {Map<string, Desktop>} */
let desktops = new Map();
/** @type {Map<string, DesktopDetail>} */
const details = new Map();
/** @type {Map<string, string>} The state, and the minute, in which each detail was fetched. */
const fetchedIn = new Map();
let isFetching = false;
let now = 0;
let opened = "";

/** @param {string} id */
const pathOf = (id) => `desktops/${encodeURIComponent(id)}`;

/** @type {Table<Desktop>} */
const table = new Table("desktop-table", {
  key: (desktop) => desktop.id,
  limit: 25,
  onDraw: fetchDetailsInView,
  columns: [
    {
      title: "Desktop",
      kind: "name",
      order: (desktop) => desktop.name,
      cell: (desktop) => [html("button", { class: "link", onclick: () => openDesktop(desktop) }, desktop.name)],
    },
    { title: "User", kind: "user", order: (desktop) => desktop.user, cell: ({ user }) => [html("span", {}, user)] },
    { title: "State", kind: "state", order: stateOf, cell: stateCell },
    { title: "Why, and what next", kind: "why", order: (desktop) => desktop.reason, cell: whyCell },
    {
      title: "Timeline",
      kind: "timeline",
      heading: () => [stripScale()],
      cell: (desktop) => [desktopStrip(details.get(desktop.id), now)],
    },
    { title: "Actions", kind: "actions", cell: (desktop) => desktopButtons(desktop, pathOf(desktop.id)) },
  ],
});

// A day's forecast costs the daemon far more than a row of the list, so only rows in view get one, and one at a time.
async function fetchDetailsInView() {
  if (isFetching) return;
  const wanted = [...byId("desktop-table").querySelectorAll("tbody tr")].flatMap((row) => {
    const { top, bottom } = row.getBoundingClientRect();
    const desktop = desktops.get(row.getAttribute("data-key") || "");
    if (!desktop || bottom <= -innerHeight / 2 || top > 2 * innerHeight) return [];
    const stamp = `${stateOf(desktop)} ${Math.floor(now / minute)}`;
    return fetchedIn.get(desktop.id) === stamp ? [] : [[desktop.id, stamp]];
  });
  if (wanted.length === 0) return;
  isFetching = true;
  for (const [id, stamp] of wanted) {
    fetchedIn.set(id, stamp);
    // A desktop may have gone; and if Rouse has, the next refresh says so.
    await get(pathOf(id)).then((detail) => details.set(id, detail), () => details.delete(id));
  }
  isFetching = false;
  table.draw();
}

/** @param {DesktopDetail["sources"][number]} source */
function sourceLine({ source, presence, users, at, expired, proven, trouble }) {
  const remarks = [users.join(", "), expired && "expired", !proven && "has never seen a user here", trouble];
  return html("li", {}, html("strong", {}, label(source)),
    ` ${[label(presence), ...remarks].filter(Boolean).join("; ")} `,
    html("span", { class: "quiet" }, moment(at)));
}

async function updateDialog() {
  const id = opened;
  try {
    /** @type {[DesktopDetail, {events: JournalEvent[]}]} */
    const [detail, { events }] =
      await Promise.all([get(pathOf(id)), get(`events?limit=8&desktop=${encodeURIComponent(id)}`)]);
    if (id !== opened) return;
    render("desktop-detail",
      ...whyCell(detail),
      html("div", {}, stripScale(), desktopStrip(detail, now), stripLegend()),
      note(`Activity: ${detail.activity}. Memory: ${gibibytes(detail.memory_bytes)}. Id: ${detail.id}.`),
      html("h3", {}, "Who sees what"),
      detail.sources.length > 0 ? html("ul", {}, ...detail.sources.map(sourceLine)) : note("No source has reported."),
      html("h3", {}, "Lately"),
      journalLines(events));
  } catch (error) {
    render("desktop-detail", html("p", { class: "error" }, causeOf(error)));
  }
}

/** @param {Desktop} desktop */
function openDesktop(desktop) {
  opened = desktop.id;
  render("desktop-title", desktop.name);
  render("desktop-detail");
  dialog.showModal();
  updateDialog();
}

function filterDesktops() {
  const state = field("state").value;
  const shown = [...desktops.values()].filter((desktop) =>
    (!state || (state === "held" ? desktop.held_until : stateOf(desktop) === state)) &&
    matches(field("search").value, desktop.name, desktop.user, desktop.power, desktop.reason));
  render("desktop-count", (shown.length < desktops.size ? `${number(shown.length)} of ` : "") + number(desktops.size));
  table.show(shown, desktops.size > 0 ? "No desktop matches."
    : "The settings select no desktop. Add a pattern to their desktops list, such as match: \"vdi-*\".");
}

/** @param {Desktop[]} listed @param {number} time */
export function showDesktops(listed, time) {
  desktops = new Map(listed.map((desktop) => [desktop.id, desktop]));
  now = time;
  filterDesktops();
  if (dialog.open) updateDialog();
}

mainSearch("search", filterDesktops);
field("state").onchange = filterDesktops;
byId("desktop-close").onclick = () => dialog.close();
render("desktop-legend", stripLegend());
addEventListener("scroll", fetchDetailsInView, { passive: true });
new ResizeObserver(fetchDetailsInView).observe(byId("desktop-table"));
