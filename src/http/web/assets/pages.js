// Every page works without script. With it, a form is sent without leaving the page, so a failure loses nothing.
import { all, byId, contentsOf, holdTaps, keepWhatIsBegun } from "./dom.js";
import { listen } from "./live.js";
import { dismissProblem, originOf, showProblem } from "./problem.js";
import { load, state } from "./server.js";
import { preview, showChosenKind, stopFollowing } from "./typing.js";

const DOUBLE_TAP_MS = 400;

/**
 * @param {string} address
 * @param {FormData | URLSearchParams} [body]
 * @param {HTMLFormElement} [form]
 */
async function visit(address, body, form) {
  if (state.isSending) return;
  stopFollowing();
  state.isSending = true;
  state.generation += 1;
  document.body.setAttribute("aria-busy", "true");
  const answer = await load(address, body);
  state.isSending = false;
  state.generation += 1;
  document.body.removeAttribute("aria-busy");
  if (!answer) return;

  const { response, html } = answer;
  const problem = html.getElementById("problem");
  if (problem && !response.redirected) return showProblem(problem, form);
  const focused = document.activeElement?.id;
  const isElsewhere = new URL(response.url).pathname !== location.pathname;
  dismissProblem();
  state.isOwnAddress = !body || response.redirected;
  if (state.isOwnAddress && response.url !== location.href) history.pushState(null, "", response.url);
  document.title = html.title;
  if (!isElsewhere) keepWhatIsBegun(byId("page"), html, originOf(form));
  byId("page").replaceWith(/** @type {HTMLElement} */ (html.getElementById("page")));
  if (isElsewhere || location.search.includes("saved=")) scrollTo(0, 0);
  const focus = all("[data-focus]")[0] ?? document.getElementById(focused ?? "") ?? byId("main");
  focus.focus({ preventScroll: !focus.matches("[data-focus]") });
  if (body) holdTaps(byId("page"), DOUBLE_TAP_MS);
  prepare();
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const button = event.submitter;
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

function prepare() {
  showChosenKind();
  listen();
}
prepare();
