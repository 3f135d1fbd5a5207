// Small things that the other modules do to the page. All the scripts keep to what Safari 13 has.

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export function boxes(selector, within = document) {
  return /** @type {HTMLInputElement[]} */ (all(selector, within));
}

/**
 * @param {Event} event
 * @param {string} selector
 */
export function targetOf(event, selector) {
  return event.target instanceof Element ? /** @type {HTMLElement | null} */ (event.target.closest(selector)) : null;
}

/**
 * @param {HTMLElement} part
 * @param {Node[]} children
 */
export function setChildren(part, children) {
  part.textContent = "";
  part.append(...children);
}

export function focusedId() {
  return document.activeElement ? document.activeElement.id : "";
}

/**
 * A form that someone has begun on stays as it is, for as long as the new page still has it.
 * @param {HTMLElement} part
 * @param {Document} html
 * @param {HTMLFormElement | null} sent
 */
export function keepWhatIsBegun(part, html, sent = null) {
  const signs = "[data-touched], details[open]";
  for (const kept of all("[data-keep]", part)) {
    const fresh = html.getElementById(kept.id);
    const isBegun = kept.matches(signs) || kept.querySelector(signs);
    if (fresh && isBegun && !kept.contains(sent)) fresh.replaceWith(kept);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement | null} button
 */
export function contentsOf(form, button = null) {
  const data = new FormData(form);
  if (button && button.name) data.append(button.name, button.value);
  if (form.enctype === "multipart/form-data") return data;
  return new URLSearchParams([...data].map(([name, value]) => [name, String(value)]));
}
