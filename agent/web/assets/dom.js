// Builds elements, and updates the page in place. Text is only ever put into text nodes and attributes.

/** @typedef {Node | string | false} Child */
/** @typedef {Record<string, string | number | boolean | (() => void)>} Attributes */

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} node
 * @param {Attributes} attributes A function is the click handler, and false leaves an attribute out.
 * @param {Child[]} children
 */
function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.onclick = value;
    else if (value !== false) node.setAttribute(name, String(value));
  }
  for (const child of children) if (child) node.append(child);
  return node;
}

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {Node} node @param {number} place */
const keyOf = (node, place) =>
  `${node.nodeName} ${(node instanceof Element && node.getAttribute("data-key")) || place}`;

/** @param {Node} old @param {Node} fresh */
function patch(old, fresh) {
  if (old instanceof Text) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const [target, source] = /** @type {HTMLElement[]} */ ([old, fresh]);
  for (const name of target.getAttributeNames()) if (!source.hasAttribute(name)) target.removeAttribute(name);
  for (const name of source.getAttributeNames()) {
    const value = source.getAttribute(name) || "";
    if (target.getAttribute(name) !== value) target.setAttribute(name, value);
  }
  target.onclick = source.onclick;
  patchChildren(target, source);
}

/** @param {Node} target @param {Node} source */
function patchChildren(target, source) {
  const old = new Map([...target.childNodes].map((node, place) => [keyOf(node, place), node]));
  const wanted = [...source.childNodes].map((fresh, place) => {
    const kept = old.get(keyOf(fresh, place));
    if (!kept) return fresh;
    old.delete(keyOf(fresh, place));
    patch(kept, fresh);
    return kept;
  });
  for (const node of old.values()) node.remove();
  let next = target.firstChild;
  for (const node of wanted) {
    if (node === next) next = node.nextSibling;
    else target.insertBefore(node, next);
  }
}

/**
 * Gives an element these children, keeping the nodes that it has, so that focus and selected text outlast a refresh.
 * Children are matched by their data-key, or else by their place.
 * @param {string} id
 * @param {Child[]} children
 */
export function render(id, ...children) {
  const focused = document.activeElement;
  patchChildren(byId(id), html("div", {}, ...children));
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}
