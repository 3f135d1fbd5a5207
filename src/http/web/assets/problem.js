// Showing a refusal over the form that it is about.
import { all, byId } from "./dom.js";

/** @type {HTMLFormElement | undefined} */
let questioned;

/**
 * A problem's own button sends again what another form said.
 * @param {HTMLFormElement} [form]
 */
export function originOf(form) {
  return form?.closest("#problem") ? questioned : form;
}

/**
 * @param {HTMLElement} problem
 * @param {HTMLFormElement} [form]
 */
export function showProblem(problem, form) {
  dismissProblem();
  questioned = originOf(form);
  nameFields(problem, form);
  byId("alerts").append(problem);
  problem.focus();
}

/**
 * Puts each field's own label before its message, and marks the field.
 * @param {HTMLElement} problem
 * @param {HTMLFormElement} [form]
 */
export function nameFields(problem, form) {
  for (const message of all("[data-field]", problem)) {
    const field = form?.elements.namedItem(message.dataset.field ?? "");
    if (!(field instanceof HTMLElement)) continue;
    field.setAttribute("aria-invalid", "true");
    field.closest("details")?.setAttribute("open", "");
    const label = field.closest(".field")?.firstElementChild?.textContent ?? field.getAttribute("aria-label");
    if (label) message.prepend(`${label}: `);
  }
}

export function dismissProblem() {
  all("#alerts #problem").forEach((problem) => problem.remove());
  all("[aria-invalid]").forEach((field) => field.removeAttribute("aria-invalid"));
}
