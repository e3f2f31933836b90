// Signing in, calling the API, and keeping the page fresh. The token lasts as long as the browser's tab.

import { byId, field, html, render } from "./dom.js";
import { moment } from "./format.js";

const refreshMillis = 3000;
const patienceMillis = 15000;
const tokenKey = `rouse token ${location.pathname}`;

let role = "";
let update = async () => {};
let round = 0;
let updatedAt = 0;
/** @type {Map<string, {etag: string, answer: any}>} */
const known = new Map();

export const isAdmin = () => role === "admin";
/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} cause */
function askForToken(cause) {
  role = "";
  sessionStorage.removeItem(tokenKey);
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.body.dataset.view = "sign-in";
  render("sign-in-error", cause);
  field("token").focus();
}

/**
 * Throws an Error with the API's own cause.
 * @param {string} method @param {string} path under /api/v1/ @param {object} [body]
 */
export async function call(method, path, body) {
  const last = method === "GET" && known.get(path);
  const patience = new AbortController();
  setTimeout(() => patience.abort(), method === "GET" ? patienceMillis : 6 * patienceMillis);
  const reply = await fetch(`api/v1/${path}`, {
    method,
    headers: {
      Authorization: `Bearer ${sessionStorage.getItem(tokenKey)}`,
      ...(last && { "If-None-Match": last.etag }),
    },
    body: body && JSON.stringify(body),
    signal: patience.signal,
  }).catch(() => Promise.reject(new Error("Rouse is not answering")));
  if (last && reply.status === 304) return last.answer;
  const answer = await reply.json().catch(() => Promise.reject(new Error(`HTTP status ${reply.status}`)));
  if (reply.status === 401) askForToken("That token is not known. It may have been replaced.");
  if (!reply.ok) throw new Error(answer.error);
  const etag = reply.headers.get("ETag");
  if (etag && !path.includes("?")) known.set(path, { etag, answer });
  return answer;
}

/** @param {string} path */
export const get = (path) => call("GET", path);

// Updates the page now, and from then on every few seconds while it is in view.
export async function refresh() {
  const mine = ++round;
  if (!sessionStorage.getItem(tokenKey) || (document.hidden && role)) return;
  try {
    if (!role) role = (await get("whoami")).role;
    if (role !== "admin" && role !== "read") return askForToken(`A ${role} token cannot open this page.`);
    await update();
    updatedAt = Date.now();
    render("connection");
    if (role) document.body.dataset.view = role;
  } catch (error) {
    const age = updatedAt ? ` What you see is from ${moment(updatedAt)}.` : "";
    const signedIn = Boolean(sessionStorage.getItem(tokenKey));
    render("connection", signedIn && html("p", { class: "notice bad" }, `${causeOf(error)}.${age} Trying again.`));
  }
  setTimeout(() => mine === round && refresh(), refreshMillis);
}

/** @param {string} token */
function signIn(token) {
  if (!/^[!-~]+$/.test(token)) return askForToken("A token is one line of letters and digits.");
  role = "";
  sessionStorage.setItem(tokenKey, token);
  refresh();
}

// A link may carry a token after its #, which browsers send to no server. It must not stay in the address bar.
function signInByLink() {
  const token = new URLSearchParams(location.hash.slice(1).replace(/\+/g, "%2B")).get("token");
  if (token === null) return false;
  history.replaceState(null, "", location.pathname + location.search);
  signIn(token);
  return true;
}

/** @param {() => Promise<void>} updatePage @param {string} hint where to find a token */
export function openSession(updatePage, hint) {
  update = updatePage;
  render("sign-in",
    html("h2", {}, "Sign in"),
    html("label", { for: "token" }, "Token"),
    html("input", { id: "token", type: "password", required: true, autocomplete: "current-password" }),
    html("p", { class: "quiet" }, hint),
    html("p", { id: "sign-in-error", class: "error", role: "alert" }),
    html("button", { class: "primary" }, "Sign in"));
  byId("sign-in").onsubmit = (event) => {
    event.preventDefault();
    signIn(field("token").value.trim());
    field("token").value = "";
  };
  byId("sign-out").onclick = () => {
    sessionStorage.removeItem(tokenKey);
    location.reload();
  };
  addEventListener("hashchange", signInByLink);
  document.addEventListener("visibilitychange", refresh);
  if (signInByLink()) return;
  if (sessionStorage.getItem(tokenKey)) refresh();
  else askForToken("");
}
