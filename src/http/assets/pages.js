// Every page works without script. With it, a form is sent without leaving the page, so a failure loses nothing.
import { all, boxes, byId, contentsOf, targetOf } from "./dom.js";
import { beginNextEntry, entries } from "./entries.js";
import "./live.js";
import { prepare, send } from "./navigation.js";
import { dismiss, dismissRefusals, originOf } from "./problem.js";
import "./rows.js";
import { preview } from "./typing.js";

/** @type {HTMLButtonElement | null} Noted here, because Safari before 15.4 does not say which button sent a form. */
let pressed = null;
/** @type {WeakSet<HTMLFormElement>} */
const beingSent = new WeakSet();

/** @param {Event} event */
function submit(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const button = pressed && pressed.form === form ? pressed : null;
  pressed = null;
  if (form.matches("[data-download]")) return;
  event.preventDefault();
  if (button && button.matches("[data-previews]")) preview(form);
  else if (!beingSent.has(form)) sendForm(form, button);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement | null} button
 */
async function sendForm(form, button) {
  const action = (button && button.getAttribute("formaction")) || form.getAttribute("action") || "";
  const contents = contentsOf(form, button);
  const request = { address: () => action, body: contents, form: originOf(form) || form, control: button, what: button ? button.innerText : "" };
  const question = /** @type {HTMLElement | null} */ (form.closest("#alerts .problem"));
  if (question) dismiss([question]);
  else dismissRefusals(form);
  if (form.getAttribute("method") !== "post") {
    await send({ address: () => `${action}?${contents}`, form });
  } else if (form.matches("[data-rapid]")) {
    const what = entries().filter((value) => value && value !== "on").join(" – ");
    beginNextEntry(form);
    await send({ ...request, what, isALine: true });
  } else {
    beingSent.add(form);
    await send(request).finally(() => beingSent.delete(form));
  }
}

/** @param {MouseEvent} event */
function click(event) {
  pressed = /** @type {HTMLButtonElement | null} */ (targetOf(event, "button"));
  const link = /** @type {HTMLAnchorElement | null} */ (targetOf(event, "a[data-swap]"));
  const problem = targetOf(event, "#alerts .problem");
  if (problem && targetOf(event, "[data-dismiss], [data-reload]")) {
    event.preventDefault();
    dismiss([problem]);
    if (targetOf(event, "[data-reload]")) send({ address: () => location.href, form: originOf(problem) });
  } else if (targetOf(event, "[data-print]")) {
    print();
  } else if (targetOf(event, "[data-copy]")) {
    copyTheText();
  } else if (link && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    dismissRefusals();
    send({ address: () => (document.getElementById(link.id) || link).getAttribute("href") || "", control: link });
  }
}

/** A page that came over plain HTTP has no clipboard API. */
function copyTheText() {
  const box = /** @type {HTMLTextAreaElement} */ (byId("to-copy"));
  box.focus();
  box.setSelectionRange(0, box.value.length);
  byId("copied").hidden = !document.execCommand("copy");
}

/** @param {KeyboardEvent} event */
function keydown(event) {
  // The second is how Safari marks the key that ends an input method's composition.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.key === "Escape") {
    const innermost = all("[data-escape], #alerts [data-dismiss]").pop();
    if (innermost) innermost.click();
  } else if (event.key === "Tab" && targetOf(event, "[data-entry]") && !entries().some(Boolean)) {
    const [answer] = all("#alerts .problem button, #alerts .problem a");
    if (!answer) return;
    event.preventDefault();
    answer.focus();
  } else if (/^\w$/.test(event.key) && !event.ctrlKey && !event.metaKey && !targetOf(event, "input, select, textarea, .sheet")) {
    // A card number can be typed at the desk without first finding the box.
    for (const box of boxes("[data-entry][data-search]")) box.focus();
  } else if (event.key === "Enter" && targetOf(event, "[data-leads-on]")) {
    event.preventDefault();
    const line = boxes("[data-leads-on], [data-entry]");
    const box = /** @type {HTMLInputElement} */ (event.target);
    if (box.value) line[line.indexOf(box) + 1].focus();
  } else if (event.key === "Enter" && targetOf(event, ".sheet:not([data-enter-sends]) input, [data-keep] input")) {
    // It would press the form's first button, which may name a winner.
    event.preventDefault();
  }
}

document.addEventListener("submit", submit);
document.addEventListener("click", click);
document.addEventListener("keydown", keydown);
addEventListener("popstate", () => location.hash || send({ address: () => location.href }));
prepare("");
