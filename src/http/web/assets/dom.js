// Small things that the other modules do to the page.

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
 * @param {HTMLElement} part
 * @param {number} milliseconds
 */
export function holdTaps(part, milliseconds) {
  part.classList.add("settling");
  setTimeout(() => part.classList.remove("settling"), milliseconds);
}

/**
 * A form that someone has begun on stays as it is, for as long as the new page still has it.
 * @param {HTMLElement} part
 * @param {Document} html
 * @param {HTMLFormElement} [sent]
 */
export function keepWhatIsBegun(part, html, sent) {
  for (const kept of all("[data-keep]", part).filter((kept) => !kept.contains(sent ?? null))) {
    const signs = "[data-touched], details[open]";
    if (kept.matches(signs) || kept.querySelector(signs)) html.getElementById(kept.id)?.replaceWith(kept);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [button]
 */
export function contentsOf(form, button) {
  const data = new FormData(form);
  if (button instanceof HTMLButtonElement && button.name) data.append(button.name, button.value);
  if (form.enctype === "multipart/form-data") return data;
  return new URLSearchParams([...data].map(([name, value]) => [name, String(value)]));
}
