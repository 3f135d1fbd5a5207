// Every page works without this script. With it, a form is sent without leaving the page, so a failure loses
// nothing that was typed, and the parts marked data-live follow what other devices do.
"use strict";

const PATIENCE_MS = 15_000;
const DOUBLE_TAP_MS = 400;
const MOVED_MS = 1000;
const TYPING_PAUSE_MS = 150;
/** Waiting times and the turn of the day change with no event. */
const CLOCK_MS = 30_000;

/** Rises whenever the page is about to be replaced, so that an older answer is dropped. */
let generation = 0;
let typingTimer = 0;
let isSending = false;
let isPressing = false;
/** The address that the page shows, which after a form that was answered in place is not the bar's. */
let isOwnAddress = true;
/** @type {HTMLFormElement | undefined} The form that the latest problem is about. */
let questioned;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * Gives null, and says so on the page, if teai did not answer.
 * @param {string} address
 * @param {FormData | URLSearchParams} [body]
 */
async function load(address, body) {
  const timeout = new AbortController();
  // An import takes as long as it takes.
  const timer = body instanceof FormData ? 0 : setTimeout(() => timeout.abort(), PATIENCE_MS);
  try {
    const response = await fetch(address, { method: body ? "POST" : "GET", body, signal: timeout.signal });
    const html = new DOMParser().parseFromString(await response.text(), "text/html");
    const isFromTeai = response.ok || html.getElementById("problem") !== null;
    byId("offline").hidden = isFromTeai;
    return isFromTeai ? { response, html } : null;
  } catch {
    byId("offline").hidden = false;
    return null;
  } finally {
    clearTimeout(timer);
  }
}

// Going to another page, or sending a form

/**
 * @param {string} address
 * @param {FormData | URLSearchParams} [body]
 * @param {HTMLFormElement} [form]
 */
async function visit(address, body, form) {
  if (isSending) return;
  clearTimeout(typingTimer);
  [isSending, generation] = [true, generation + 1];
  document.body.setAttribute("aria-busy", "true");
  const answer = await load(address, body);
  [isSending, generation] = [false, generation + 1];
  document.body.removeAttribute("aria-busy");
  if (!answer) return;

  const { response, html } = answer;
  const problem = html.getElementById("problem");
  if (problem && !response.redirected) return showProblem(problem, form);
  const [focused, isElsewhere] = [document.activeElement?.id, new URL(response.url).pathname !== location.pathname];
  dismissProblem();
  isOwnAddress = !body || response.redirected;
  if (isOwnAddress && response.url !== location.href) history.pushState(null, "", response.url);
  document.title = html.title;
  if (!isElsewhere) keepWhatIsBegun(byId("page"), html, form?.closest("#problem") ? questioned : form);
  byId("page").replaceWith(/** @type {HTMLElement} */ (html.getElementById("page")));
  if (isElsewhere || location.search.includes("saved=")) scrollTo(0, 0);
  const focus = all("[data-focus]")[0] ?? document.getElementById(focused ?? "") ?? byId("main");
  focus.focus({ preventScroll: !focus.matches("[data-focus]") });
  if (body) holdTaps(byId("page"), DOUBLE_TAP_MS);
  prepare();
}

/**
 * @param {HTMLElement} part
 * @param {number} milliseconds
 */
function holdTaps(part, milliseconds) {
  part.classList.add("settling");
  setTimeout(() => part.classList.remove("settling"), milliseconds);
}

/**
 * @param {HTMLElement} problem
 * @param {HTMLFormElement} [form]
 */
function showProblem(problem, form) {
  dismissProblem();
  questioned = form?.closest("#problem") ? questioned : form;
  nameFields(problem, form);
  byId("alerts").append(problem);
  problem.focus();
}

/**
 * Puts each field's own label before its message, and marks the field.
 * @param {HTMLElement} problem
 * @param {HTMLFormElement} [form]
 */
function nameFields(problem, form) {
  for (const message of all("[data-field]", problem)) {
    const field = form?.elements.namedItem(message.dataset.field ?? "");
    if (!(field instanceof HTMLElement)) continue;
    field.setAttribute("aria-invalid", "true");
    field.closest("details")?.setAttribute("open", "");
    const label = field.closest(".field")?.firstElementChild?.textContent ?? field.getAttribute("aria-label");
    if (label) message.prepend(`${label}: `);
  }
}

function dismissProblem() {
  all("#alerts #problem").forEach((problem) => problem.remove());
  all("[aria-invalid]").forEach((field) => field.removeAttribute("aria-invalid"));
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [button]
 */
function contentsOf(form, button) {
  const data = new FormData(form);
  if (button instanceof HTMLButtonElement && button.name) data.append(button.name, button.value);
  if (form.enctype === "multipart/form-data") return data;
  return new URLSearchParams([...data].map(([name, value]) => [name, String(value)]));
}

document.addEventListener("submit", (event) => {
  const [form, button] = [/** @type {HTMLFormElement} */ (event.target), event.submitter];
  // A browser too old to say which button was pressed sends the form itself.
  if (button === undefined) return;
  event.preventDefault();
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  if (button?.matches("[data-previews]")) preview(form);
  else if ((button?.getAttribute("formmethod") ?? form.getAttribute("method")) === "post") visit(address, contentsOf(form, button), form);
  else visit(`${address}?${contentsOf(form, button)}`, undefined, form);
});

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const link = target.closest("a[data-swap]");
  if (target.closest("#alerts [data-dismiss]")) {
    event.preventDefault();
    dismissProblem();
  } else if (target.closest("[data-print]")) {
    print();
  } else if (link instanceof HTMLAnchorElement && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    // The second half of a double tap would undo the first.
    if (event.detail < 2) visit(link.href);
  }
});

document.addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (event.key === "Escape" && !event.isComposing) all("#alerts [data-dismiss], [data-escape]").pop()?.click();
  // Enter in a box would press the form's first button, which may name a winner.
  if (event.key === "Enter" && target.matches(".board input, .sheet input")) event.preventDefault();
});

addEventListener("popstate", () => location.hash || visit(location.href));

// Following what is typed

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
}
fill.turns = 0;

/** @param {HTMLFormElement} form */
function preview(form) {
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
function showChosenKind() {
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

// Following other devices

/** @type {EventSource | undefined} */
let events;
let [isRefreshing, isStale] = [false, false];

/** A browser allows few connections to one server, so a hidden tab gives its own up. */
function listen() {
  const isWanted = !document.hidden && (all("[data-live]").length > 0 || !byId("offline").hidden);
  if (!isWanted) events?.close();
  if (!isWanted || (events && events.readyState !== EventSource.CLOSED)) return;
  events = new EventSource("/events");
  events.onmessage = refresh;
  events.onerror = refresh;
}

async function refresh() {
  isStale = isRefreshing || isSending || isPressing;
  if (isStale || !isOwnAddress) return;
  const started = generation;
  isRefreshing = true;
  const answer = await load(location.href);
  isRefreshing = false;
  isStale ||= started !== generation || isPressing;
  if (answer?.response.status === 401) location.reload();
  if (answer && started === generation && !isPressing) all("[data-live]").forEach((part) => renew(part, answer.html));
}

/**
 * @param {HTMLElement} part
 * @param {Document} html
 */
function renew(part, html) {
  const fresh = html.getElementById(part.id);
  if (!fresh || withoutKeys(fresh) === withoutKeys(part)) return;
  const focused = part.contains(document.activeElement) ? /** @type {HTMLElement} */ (document.activeElement) : null;
  const placeOf = new Map(all("[data-keep]", part).map((kept) => [kept.id, kept.offsetTop]));
  keepWhatIsBegun(part, html);
  part.replaceWith(fresh);
  (focused?.isConnected ? focused : document.getElementById(focused?.id ?? ""))?.focus({ preventScroll: true });
  // A tap that was aimed at what stood there a moment ago must not land.
  all("[data-keep]", fresh).filter((kept) => placeOf.get(kept.id) !== kept.offsetTop).forEach((kept) => holdTaps(kept, MOVED_MS));
}

/**
 * A form that someone has begun on stays as it is, for as long as the new page still has it.
 * @param {HTMLElement} part
 * @param {Document} html
 * @param {HTMLFormElement} [sent]
 */
function keepWhatIsBegun(part, html, sent) {
  for (const kept of all("[data-keep]", part).filter((kept) => !kept.contains(sent ?? null))) {
    const signs = "[data-touched], details[open]";
    if (kept.matches(signs) || kept.querySelector(signs)) html.getElementById(kept.id)?.replaceWith(kept);
  }
}

/** @param {HTMLElement} part */
function withoutKeys(part) {
  return part.innerHTML.replace(/name="key" value="\d+"/g, "");
}

function prepare() {
  showChosenKind();
  listen();
}

// A button that moves between the press and the release would lose the tap.
addEventListener("pointerdown", () => (isPressing = true));
addEventListener("pointerup", () => setTimeout(() => (isPressing = false)));
addEventListener("pointercancel", () => (isPressing = false));
addEventListener("contextmenu", () => (isPressing = false));
document.addEventListener("visibilitychange", listen);
setInterval(() => isStale && refresh(), 100);
setInterval(listen, 1000);
setInterval(() => !document.hidden && all("[data-live]").length > 0 && refresh(), CLOCK_MS);
prepare();
