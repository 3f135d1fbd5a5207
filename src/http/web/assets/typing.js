// Following what is typed or dropped: searches, suggestions and previews.
import { all, byId, contentsOf } from "./dom.js";
import { dismissProblem, nameFields } from "./problem.js";
import { load } from "./server.js";

const TYPING_PAUSE_MS = 150;

let typingTimer = 0;

export function stopFollowing() {
  clearTimeout(typingTimer);
}

/**
 * Replaces one part of the page, unless more has been typed meanwhile.
 * @param {string} id
 * @param {string} address
 * @param {HTMLFormElement} form
 * @param {FormData | URLSearchParams} [body]
 */
async function fill(id, address, form, body) {
  const turn = ++fill.turns;
  const answer = await load(address, body);
  if (!answer || turn !== fill.turns || !form.isConnected) return;
  const problem = answer.html.getElementById("problem");
  dismissProblem();
  if (problem) nameFields(problem, form);
  const parts = problem ? all(":scope > p", problem) : [...(answer.html.getElementById(id)?.childNodes ?? [])];
  byId(id).replaceChildren(...parts);
  byId(id).className = problem ? "notice bad" : "";
  if (!problem) followPreview(form, answer.html);
}
fill.turns = 0;

/**
 * A preview may have further parts, and questions that only some files raise.
 * @param {HTMLFormElement} form
 * @param {Document} html
 */
function followPreview(form, html) {
  const focused = document.activeElement?.id;
  for (const part of all("[data-previewed]", form)) part.replaceChildren(...(html.getElementById(part.id)?.childNodes ?? []));
  for (const question of all("[data-question]", form)) question.hidden = Boolean(html.getElementById(question.id)?.hidden);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @param {HTMLFormElement} form */
export function preview(form) {
  const hasFile = all("input[type=file]", form).every((input) => /** @type {HTMLInputElement} */ (input).value);
  if (hasFile) fill(form.dataset.preview ?? "", form.getAttribute("action") ?? "", form, contentsOf(form));
}

/** @param {HTMLInputElement} input */
async function suggestMembers(input) {
  const answer = await load(`/members/suggestions?${new URLSearchParams({ q: input.value })}`);
  const list = document.getElementById("suggestions") ?? document.body.appendChild(document.createElement("datalist"));
  list.id = "suggestions";
  list.replaceChildren(...all("option", answer?.html ?? list));
  input.setAttribute("list", list.id);
}

/** @param {Event} event */
function follow(event) {
  const input = /** @type {HTMLInputElement} */ (event.target);
  const form = input.form;
  // An input method's half-made text is not a name yet.
  if (!form || (event instanceof InputEvent && event.isComposing)) return;
  form.dataset.touched = "";
  if (input.closest("[data-other-terms]")) all(".pairing").forEach((terms) => terms.classList.add("outdated"));
  if (input.closest(".entry tbody tr:last-child")) addRow();
  showChosenKind();
  // An answer that is on its way would put back what has just been changed.
  fill.turns += 1;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => {
    if (input.dataset.search) fill(input.dataset.search, `${location.pathname}?${contentsOf(form)}`, form);
    else if (input.matches("[data-member]")) suggestMembers(input);
    else if (form.dataset.preview && !input.closest("[data-no-preview]")) preview(form);
  }, TYPING_PAUSE_MS);
}
document.addEventListener("input", follow);
document.addEventListener("compositionend", follow);

/** Keeps a blank row at the foot of the club's own table. */
function addRow() {
  const rows = all(".entry tbody tr");
  const row = /** @type {HTMLElement} */ (rows[rows.length - 1].cloneNode(true));
  for (const input of /** @type {HTMLInputElement[]} */ (all("input", row))) {
    input.name = input.name.replace(/\d+/, `${rows.length}`);
    input.setAttribute("aria-label", (input.getAttribute("aria-label") ?? "").replace(/\d+/, `${rows.length + 1}`));
    if (input.type === "checkbox") input.checked = false;
    else input.value = "";
  }
  rows[0].parentElement?.append(row);
}

/** Shows the settings that go with the chosen system. */
export function showChosenKind() {
  const kind = all("[data-kinds] option:checked")[0]?.dataset.kind ?? "";
  all("[data-for]").forEach((group) => (group.hidden = !group.dataset.for?.split(" ").includes(kind)));
}

document.addEventListener("dragover", (event) => all(".drop").length > 0 && event.preventDefault());
document.addEventListener("drop", (event) => {
  const input = all(".drop input")[0];
  if (!(input instanceof HTMLInputElement) || !event.dataTransfer?.files.length) return;
  event.preventDefault();
  input.files = event.dataTransfer.files;
  input.dispatchEvent(new Event("input", { bubbles: true }));
});
