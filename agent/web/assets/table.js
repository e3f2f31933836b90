import { byId, html, render } from "./dom.js";
import { number } from "./format.js";

/**
 * @template Row
 * @typedef {object} TableColumn
 * @property {string} title
 * @property {string} kind Its cells' class.
 * @property {(row: Row) => import("./dom.js").Child[]} cell
 * @property {(row: Row) => string | number} [order] Makes the column sortable.
 * @property {() => import("./dom.js").Child[]} [heading] Instead of the title.
 */

const names = new Intl.Collator("en", { numeric: true });

/** @param {string | number} left @param {string | number} right */
const compare = (left, right) =>
  (typeof left === "number" ? left - Number(right) : names.compare(left, String(right)));

/**
 * A table that sorts, and shows its first rows until it is asked for all.
 * @template Row
 */
export class Table {
  /**
   * @param {string} id Of the element that holds it.
   * @param {{columns: TableColumn<Row>[], key: (row: Row) => string, limit: number, onDraw?: () => void}} shape
   */
  constructor(id, shape) {
    this.id = id;
    this.shape = shape;
    this.sortedBy = shape.columns.find((column) => column.order);
    this.direction = 1;
    this.showsAll = false;
    /** @type {Row[]} */
    this.rows = [];
    this.whenEmpty = "";
  }

  /** @param {Row[]} rows @param {string} whenEmpty */
  show(rows, whenEmpty) {
    this.rows = rows;
    this.whenEmpty = whenEmpty;
    this.draw();
  }

  draw() {
    const { columns, key, limit, onDraw } = this.shape;
    const order = this.sortedBy && this.sortedBy.order;
    const rows = order ? [...this.rows].sort((a, b) => this.direction * compare(order(a), order(b))) : this.rows;
    const lines = (this.showsAll ? rows : rows.slice(0, limit)).map((row) => html("tr", { "data-key": key(row) },
      ...columns.map(({ kind, title, cell }) => html("td", { class: kind, "data-title": title }, ...cell(row)))));
    const head = html("thead", {}, html("tr", {}, ...columns.map((column) => this.heading(column))));
    render(this.id,
      rows.length > 0 ? html("table", {}, head, html("tbody", {}, ...lines))
        : html("p", { class: "empty" }, this.whenEmpty),
      rows.length > limit && html("button", { class: "more", onclick: () => this.toggleAll() },
        this.showsAll ? `Show the first ${limit}` : `Show all ${number(rows.length)}`));
    if (onDraw) onDraw();
  }

  toggleAll() {
    this.showsAll = !this.showsAll;
    this.draw();
    if (!this.showsAll) byId(this.id).scrollIntoView({ block: "nearest" });
  }

  /** @param {TableColumn<Row>} column */
  heading(column) {
    const attributes = { scope: "col", class: column.kind };
    if (!column.order) return html("th", attributes, ...(column.heading ? column.heading() : [column.title]));
    const sort = () => {
      this.direction = this.sortedBy === column ? -this.direction : 1;
      this.sortedBy = column;
      this.draw();
    };
    const sorted = this.sortedBy !== column ? "none" : this.direction > 0 ? "ascending" : "descending";
    return html("th", { ...attributes, "aria-sort": sorted }, html("button", { onclick: sort }, column.title));
  }
}

/**
 * Whether each word of the search is in one of the texts.
 * @param {string} search @param {string[]} texts
 */
export function matches(search, ...texts) {
  const all = texts.join("\n").toLowerCase();
  return search.toLowerCase().split(/\s+/).every((word) => all.includes(word));
}

/**
 * Calls back as the user types, and gives the box the / key.
 * @param {string} id @param {() => void} onSearch
 */
export function mainSearch(id, onSearch) {
  byId(id).oninput = onSearch;
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    byId(id).focus();
  });
}
