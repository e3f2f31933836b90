import { html } from "./dom.js";
import { moment } from "./format.js";
import { badge } from "./widgets.js";

/**
 * Newest first.
 * @param {JournalEvent[]} events
 */
export function journalLines(events) {
  if (events.length === 0) return html("p", { class: "empty" }, "Nothing to show.");
  return html("ol", { class: "journal" }, ...[...events].reverse().map((event) => html("li", { "data-key": event.id },
    html("time", { class: "quiet", datetime: event.time }, moment(event.time)),
    html("span", {}, badge(event.kind)),
    html("p", {}, event.desktop && html("strong", {}, `${event.desktop} `), event.text))));
}
