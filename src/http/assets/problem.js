// Showing a refusal, a question or a missing answer over the page.
import { all, byId } from "./dom.js";
import { keepClearOfLastTap } from "./taps.js";

/** @type {WeakMap<Element, HTMLFormElement>} The form that each problem is about. */
const origins = new WeakMap();

/**
 * The form that a problem is about, if this is in one.
 * @param {HTMLElement} part
 */
export function originOf(part) {
  const problem = part.closest(".problem");
  return (problem && origins.get(problem)) || null;
}

/** @param {HTMLElement} alert */
function show(alert) {
  byId("alerts").append(alert);
  keepClearOfLastTap(alert);
}

/**
 * @param {HTMLElement} problem
 * @param {HTMLFormElement | null} form
 */
export function showProblem(problem, form) {
  // Lines that were typed quickly may each have one.
  problem.removeAttribute("id");
  if (form) {
    origins.set(problem, form);
    nameFields(problem, form);
  }
  show(problem);
  problem.focus();
}

/**
 * The typist may be reading cards and not the screen. So this leaves the keyboard and the boxes alone, and stays until
 * someone answers it.
 * @param {HTMLElement} problem
 * @param {string} line
 * @param {HTMLFormElement | null} form
 */
export function showProblemOfALine(problem, line, form) {
  problem.removeAttribute("id");
  problem.classList.add("unanswered");
  if (form) origins.set(problem, form);
  all("h1", problem)[0].append(` (${line})`);
  show(problem);
}

/**
 * It stays until someone answers it, however soon the server is back.
 * @param {string} what
 * @param {() => void} sendAgain
 */
export function showUnanswered(what, sendAgain) {
  const template = /** @type {HTMLTemplateElement} */ (byId("unanswered"));
  const [notice] = all("section", document.importNode(template.content, true));
  all("strong", notice)[0].textContent = what;
  all("[data-again]", notice)[0].addEventListener("click", sendAgain);
  for (const button of all("button", notice)) button.addEventListener("click", () => notice.remove());
  show(notice);
  return notice;
}

/**
 * Puts each field's own label before its message, and marks the field.
 * @param {HTMLElement} problem
 * @param {HTMLFormElement} form
 */
export function nameFields(problem, form) {
  for (const message of all("[data-field]", problem)) {
    const field = form.elements.namedItem(message.dataset.field || "");
    if (!(field instanceof HTMLElement)) continue;
    field.setAttribute("aria-invalid", "true");
    const fold = field.closest("details");
    if (fold) fold.open = true;
    const label = field.closest(".field");
    const words = label ? all("span", label)[0].textContent : field.getAttribute("aria-label");
    if (words) message.prepend(`${words}: `);
  }
}

/** @param {HTMLElement[]} problems */
export function dismiss(problems) {
  for (const problem of problems) {
    const form = origins.get(problem);
    const hadTheKeyboard = problem.contains(document.activeElement);
    problem.remove();
    const [box] = form && hadTheKeyboard ? [...all("[aria-invalid]", form), ...all("[data-entry]", form)] : [];
    if (box) box.focus();
    if (box instanceof HTMLInputElement) box.select();
  }
  for (const field of all("[aria-invalid]")) field.removeAttribute("aria-invalid");
}

/**
 * Going on to something else dismisses a refusal. A question stays, since a game may hang on it, until its own form is
 * sent again.
 * @param {HTMLFormElement} [sent]
 */
export function dismissRefusals(sent) {
  const isDealtWith = (/** @type {HTMLElement} */ problem) => !problem.querySelector("form") || (sent && origins.get(problem) === sent);
  dismiss(all("#alerts .problem:not(.unanswered)").filter(isDealtWith));
}
