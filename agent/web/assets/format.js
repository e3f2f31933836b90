export const minute = 60e3;
export const hour = 60 * minute;
export const day = 24 * hour;

const numbers = [0, 1, 2].map((digits) => new Intl.NumberFormat("en", { maximumFractionDigits: digits }));
const clocks = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit" });
const moments = new Intl.DateTimeFormat("en-GB", {
  day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", second: "2-digit",
});

/** @param {number} amount */
export const number = (amount, digits = 0) => numbers[digits].format(amount);
/** @param {number} amount */
const rounded = (amount) => number(amount, Math.abs(amount) < 100 ? 1 : 0);
/** @param {number} amount @param {string} noun */
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
/** @param {number} amount */
export const hours = (amount) => (amount < 1 ? `${rounded(amount * 60)} min` : `${rounded(amount)} h`);
/** @param {number | null} share */
export const percent = (share, digits = 0) => (share === null ? "–" : `${number(100 * share, digits)}%`);
/** @param {number | null} bytes */
export const gibibytes = (bytes) => (bytes === null ? "–" : `${rounded(bytes / 2 ** 30)} GiB`);
/** @param {number | string} time */
export const clock = (time) => clocks.format(new Date(time));
/** @param {number | string} time */
export const moment = (time) => moments.format(new Date(time));
/**
 * One of the API's names, such as "logged-off", as a label.
 * @param {string} name
 */
export const label = (name) => name.charAt(0).toUpperCase() + name.slice(1).replace(/-/g, " ");
