// Following what is typed or dropped: searches, suggestions and previews.
import { all, boxes, byId, contentsOf, focusedId, setChildren } from "./dom.js";
import { nameFields } from "./problem.js";
import { load } from "./server.js";
import { changeThePage } from "./shifting.js";

const TYPING_PAUSE_MS = 150;

let typingTimer = 0;
/** Rises with each change, so that an answer on its way cannot put back what has just been changed. */
let turn = 0;
let isComposing = false;

export function stopFollowing() {
  turn += 1;
  clearTimeout(typingTimer);
}

/**
 * @param {Document} html
 * @param {string} id
 */
function childrenOf(html, id) {
  const part = html.getElementById(id);
  return part ? [...part.childNodes] : [];
}

/**
 * Replaces one part of the page, unless more has been typed meanwhile.
 * @param {string} id
 * @param {string} address
 * @param {HTMLFormElement} form
 * @param {FormData | URLSearchParams} [body]
 */
async function fill(id, address, form, body) {
  turn += 1;
  const [ownTurn, askedAt] = [turn, Date.now()];
  const answer = await load(address, body);
  if (answer && ownTurn === turn && form.isConnected) changeThePage(() => showPart(id, form, answer.html), askedAt);
}

/**
 * @param {string} id
 * @param {HTMLFormElement} form
 * @param {Document} html
 */
function showPart(id, form, html) {
  const problem = html.getElementById("problem");
  for (const field of all("[aria-invalid]", form)) field.removeAttribute("aria-invalid");
  if (problem) nameFields(problem, form);
  setChildren(byId(id), problem ? all(":scope > p", problem) : childrenOf(html, id));
  byId(id).className = problem ? "notice bad" : "";
  if (!problem) followPreview(form, html);
  if (form.matches("[data-takes-over]")) takeOver(form, !problem);
}

/**
 * Once a backup is chosen, the way on is to restore it. Another form's button would drop it.
 * @param {HTMLFormElement} form
 * @param {boolean} isChosen
 */
function takeOver(form, isChosen) {
  for (const other of all("[data-gives-way]")) other.hidden = isChosen;
  if (form.getBoundingClientRect().bottom > innerHeight) form.scrollIntoView(false);
}

/**
 * A preview may have further parts, questions that only some files raise, and other defaults.
 * @param {HTMLFormElement} form
 * @param {Document} html
 */
function followPreview(form, html) {
  const focused = focusedId();
  for (const part of all("[data-previewed]", form)) setChildren(part, childrenOf(html, part.id));
  for (const question of all("[data-question]", form)) question.hidden = (html.getElementById(question.id) || question).hidden;
  for (const box of boxes(".sentence input", form)) {
    const [renewed] = boxes(`input[name="${box.name}"]`, html);
    if (renewed) box.placeholder = renewed.placeholder;
  }
  form.classList.add("previewed");
  const again = document.getElementById(focused);
  if (again && again !== document.activeElement) again.focus();
}

/** @param {HTMLFormElement} form */
export function preview(form) {
  const hasFile = boxes("input[type=file]", form).every((input) => input.value);
  if (hasFile) fill(form.dataset.preview || "", form.getAttribute("action") || "", form, contentsOf(form));
}

/** @param {HTMLInputElement} box */
function search(box) {
  if (box.form) fill(box.dataset.search || "", `${location.pathname}?${contentsOf(box.form)}`, box.form);
}

/** For when an answer has replaced the results of what has been typed since. */
export function searchAgain() {
  if (!isComposing) boxes("[data-entry][data-search]").forEach(search);
}

/** @param {HTMLInputElement} box */
async function suggestMembers(box) {
  const answer = await load(`/members/suggestions?${new URLSearchParams({ q: box.value })}`);
  if (!answer) return;
  const list = document.getElementById("suggestions") || document.body.appendChild(document.createElement("datalist"));
  list.id = "suggestions";
  setChildren(list, all("option", answer.html));
  box.setAttribute("list", list.id);
}

/** @param {Event} event */
function follow(event) {
  const box = /** @type {HTMLInputElement} */ (event.target);
  const form = box.form;
  // An input method's half-made text is not a name yet.
  if (!form || isComposing) return;
  form.dataset.touched = "";
  const terms = /** @type {HTMLElement | null} */ (box.closest("[data-other-terms]"));
  if (terms) byId("due").className = "outdated";
  showChosenKind();
  if (!box.matches("[data-search], [data-member]") && !form.dataset.preview && !terms) return;
  stopFollowing();
  typingTimer = setTimeout(() => {
    if (box.matches("[data-member]") && form.dataset.preview) preview(form);
    if (box.dataset.search) search(box);
    else if (terms) fill("due", `${terms.dataset.otherTerms}${contentsOf(form)}`, form);
    else if (box.matches("[data-member]")) suggestMembers(box);
    else if (!box.closest("[data-no-preview]")) preview(form);
  }, TYPING_PAUSE_MS);
}
document.addEventListener("input", follow);
document.addEventListener("compositionstart", () => (isComposing = true));
document.addEventListener("compositionend", (event) => {
  isComposing = false;
  follow(event);
});

/** Shows the settings that go with the chosen system and ranks. */
export function showChosenKind() {
  const chosen = all("[data-kinds] option:checked").map((option) => option.dataset.kind);
  for (const group of all("[data-for]")) {
    group.hidden = !(group.dataset.for || "").split(" ").some((kind) => chosen.includes(kind));
  }
}

document.addEventListener("dragover", (event) => all(".drop").length > 0 && event.preventDefault());
document.addEventListener("drop", (event) => {
  const [box] = boxes(".drop input");
  if (!box || !event.dataTransfer || event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  box.files = event.dataTransfer.files;
  box.dispatchEvent(new Event("input", { bubbles: true }));
});
