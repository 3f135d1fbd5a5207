// A finger may already be on its way when the page changes by itself, or when an answer comes late. A control that has
// just come to its place in such a change takes no tap. What the person's own tap brings at once is theirs to use.
import { all } from "./dom.js";

const WATCHED = "button, summary, label.check, a.name, a.button";
/** How long it takes to notice a change, and so also how late an answer can be and still be expected. */
const REACTION_MS = 1000;

/** @type {Map<string, number>} When each came, by what it is and where. */
const arrivals = new Map();

/**
 * Scrolling is the person's own doing, and changes none of this.
 * @param {HTMLElement} control
 */
function identityAndPlace(control) {
  let left = 0;
  let top = 0;
  for (let box = /** @type {Element | null} */ (control); box instanceof HTMLElement; box = box.offsetParent) {
    left += box.offsetLeft;
    top += box.offsetTop;
  }
  const form = control.closest("form");
  const attributes = ["href", "formaction", "name", "value"].map((name) => control.getAttribute(name));
  const identity = control.id || [form && form.getAttribute("action"), ...attributes, control.textContent].join(" ");
  return `${identity} ${left} ${top}`;
}

/** @param {number} time */
function isRecent(time) {
  return Math.abs(Date.now() - time) < REACTION_MS;
}

/**
 * @param {() => void} change
 * @param {number} askedAt When the person asked for it, if they did.
 */
export function changeThePage(change, askedAt = -Infinity) {
  if (isRecent(askedAt)) return change();
  const before = new Set(all(WATCHED).map(identityAndPlace));
  change();
  for (const [place, time] of arrivals) if (!isRecent(time)) arrivals.delete(place);
  for (const place of all(WATCHED).map(identityAndPlace)) if (!before.has(place)) arrivals.set(place, Date.now());
}

/** @param {HTMLElement} control */
export function hasJustMoved(control) {
  return isRecent(arrivals.get(identityAndPlace(control)) || -Infinity);
}
