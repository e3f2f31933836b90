// Wake and hold, for both pages.

import { byId, field, html, render } from "./dom.js";
import { call, causeOf, isAdmin, refresh } from "./session.js";

const toastMillis = 6000;
const holdLengths = { "1h": "1 hour", "4h": "4 hours", "8h": "8 hours", "1d": "1 day", "3d": "3 days", "7d": "1 week" };
let toasts = 0;

/**
 * Sends a request and tells how it went. A failure stays in view until it is dismissed.
 * @param {string} success @param {string} method @param {string} path @param {object} [body]
 */
export async function act(success, method, path, body) {
  const mine = ++toasts;
  try {
    await call(method, path, body);
    render("toast", html("p", {}, success));
    setTimeout(() => mine === toasts && render("toast"), toastMillis);
  } catch (error) {
    const dismiss = html("button", { onclick: () => render("toast") }, "Dismiss");
    render("toast", html("p", { class: "failed" }, causeOf(error), dismiss));
  }
  await refresh();
}

/** @param {string} name @param {string} path */
function askForHold(name, path) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("hold"));
  const lengths = Object.entries(holdLengths).map(([value, text]) =>
    html("option", { value, selected: value === "8h" }, text));
  const form = html("form", { class: "stack" },
    html("h2", { id: "hold-title" }, `Keep ${name} on`),
    html("label", { for: "hold-for" }, "For"),
    html("select", { id: "hold-for" }, ...lengths),
    html("label", { for: "hold-note" }, "Note (optional)"),
    html("input", { id: "hold-note", maxlength: 200, autocomplete: "off" }),
    html("div", { class: "buttons" },
      html("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      html("button", { class: "primary" }, "Hold")));
  form.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    act(`${name} is held.`, "POST", `${path}/hold`, { for: field("hold-for").value, note: field("hold-note").value });
  };
  dialog.replaceChildren(form);
  dialog.showModal();
}

/** @param {Desktop} desktop @param {string} path of that desktop in the API */
export function desktopButtons({ name, power, held_until }, path) {
  if (!isAdmin()) return [];
  const isAwake = power === "running" || power === "starting";
  const wake = () => isAwake || act(`${name} is waking.`, "POST", `${path}/wake`);
  const hold = () =>
    (held_until ? act(`${name} is no longer held.`, "DELETE", `${path}/hold`) : askForHold(name, path));
  const holdText = held_until ? "Lift hold" : "Hold";
  // A disabled button would drop the keyboard's focus.
  return [
    html("button", { "aria-label": `Wake ${name}`, "aria-disabled": isAwake, onclick: wake }, "Wake"),
    html("button", { "aria-label": `${holdText} ${name}`, onclick: hold }, holdText),
  ];
}
