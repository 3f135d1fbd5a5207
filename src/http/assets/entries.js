// The boxes marked data-entry, into which one number after another is typed. They are emptied at once and never
// replaced, so nothing that is typed while an answer is on its way is lost.
import { boxes } from "./dom.js";

/** What they hold now. */
export function entries() {
  return boxes("[data-entry]").map((box) => (box.type === "checkbox" ? (box.checked ? "on" : "") : box.value));
}

/** @param {string[]} values */
export function setEntries(values) {
  for (const [index, box] of boxes("[data-entry]").entries()) {
    if (box.type === "checkbox") box.checked = Boolean(values[index]);
    else box.value = values[index] || "";
    // Whatever is typed next takes its place, and does not join it.
    if (box === document.activeElement && box.type !== "checkbox") box.select();
  }
}

/** @param {HTMLFormElement} form */
export function beginNextEntry(form) {
  setEntries([]);
  boxes("[data-entry]", form)[0].focus();
  // The same line again is another request.
  for (const key of boxes("[name=key]", form)) key.value = String(Math.random());
}

/** @param {string[]} earlier What they held at some time. */
export function isUntouchedSince(earlier) {
  return entries().every((value, index) => value === earlier[index]);
}
