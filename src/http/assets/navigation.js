// Sending a form or following a link without leaving the page, one at a time and in the order of the taps.
import { all, boxes, byId, focusedId, keepWhatIsBegun } from "./dom.js";
import { entries, isUntouchedSince, setEntries } from "./entries.js";
import { whenReleased } from "./pressing.js";
import { showProblem, showProblemOfALine, showUnanswered } from "./problem.js";
import { load, state } from "./server.js";
import { changeThePage } from "./shifting.js";
import { keepClearOfLastTap, renewTheHold } from "./taps.js";
import { searchAgain, showChosenKind, stopFollowing } from "./typing.js";

/**
 * @typedef {object} Request
 * @property {() => string} address Read when its turn comes, since where a name leads depends on the tap before.
 * @property {FormData | URLSearchParams} [body]
 * @property {HTMLFormElement | null} [form]
 * @property {HTMLElement | null} [control] What was tapped.
 * @property {string} [what] The request in the person's own words.
 * @property {boolean} [isALine] One of many that are typed without waiting for the answers.
 */

let queue = Promise.resolve();
/** @type {Map<string, HTMLElement>} The notice of each request that got no answer. */
const unanswered = new Map();

/** @param {Request} request */
export function send(request) {
  const [left, askedAt] = [entries(), Date.now()];
  stopFollowing();
  state.underWay += 1;
  state.generation += 1;
  document.body.setAttribute("aria-busy", "true");
  if (request.control) request.control.toggleAttribute("data-sending", true);
  const finish = () => {
    if (request.control) request.control.removeAttribute("data-sending");
    state.underWay -= 1;
    state.generation += 1;
    if (state.underWay === 0) document.body.removeAttribute("aria-busy");
  };
  const turn = queue.then(() => exchange(request, left, askedAt));
  queue = turn.then(finish, finish);
  return turn;
}

/**
 * @param {Request} request
 * @param {string[]} left What the entry boxes held when it was made.
 * @param {number} askedAt
 */
async function exchange(request, left, askedAt) {
  const answer = await load(request.address(), request.body);
  await whenReleased();
  renewTheHold();
  changeThePage(() => show(request, left, answer), askedAt);
}

/**
 * @param {Request} request
 * @param {string[]} left
 * @param {Awaited<ReturnType<typeof load>>} answer
 */
function show(request, left, answer) {
  const { body, form = null } = request;
  // When the database is away, the server does not know either whether the change was saved.
  const isInDoubt = !answer || (body && answer.response.status === 503);
  if (body) noteWhetherAnswered(request, !isInDoubt);
  if (isInDoubt) return;

  const { response, html } = answer;
  const problem = html.getElementById("problem");
  if (problem && !response.redirected) {
    if (request.isALine) showProblemOfALine(problem, request.what || "", form);
    else showProblem(problem, form);
    return;
  }
  const isElsewhere = new URL(response.url).pathname !== location.pathname;
  // An answer in place may name an address that goes on from it.
  const [ownAddress] = !body || response.redirected ? [response.url] : all("[data-address]", html).map((part) => part.dataset.address);
  state.isOwnAddress = Boolean(ownAddress);
  if (ownAddress && ownAddress !== location.href) history.pushState(null, "", ownAddress);
  byId("lost").hidden = true;
  document.title = html.title;
  const focused = focusedId();
  // The desk's address may have shown the way to sign in.
  const hasParts = [document, html].every((page) => all("[data-part]", page).length > 0);
  if (!isElsewhere && hasParts) replaceParts(html, left);
  else replacePage(html, isElsewhere, form);
  prepare(focused);
}

/**
 * @param {Request} request
 * @param {boolean} isAnswered
 */
function noteWhetherAnswered(request, isAnswered) {
  // As the server tells one request from another.
  const name = `${request.address()} ${request.body}`.replace(/&seen=[^&]*/, "");
  const earlier = unanswered.get(name);
  if (earlier) earlier.remove();
  unanswered.delete(name);
  if (!isAnswered) unanswered.set(name, showUnanswered(request.what || "", () => send(request)));
}

/**
 * The rest stays, and with it the keyboard, the input method and how far each pane is scrolled.
 * @param {Document} html
 * @param {string[]} left
 */
function replaceParts(html, left) {
  const [search] = boxes("[data-entry][data-search]", html);
  // A sheet that is drawn again, for another size of board, keeps what was chosen on it.
  for (const { name, value } of boxes("[data-carried] :checked")) {
    for (const box of boxes("[data-carried] input", html)) if (box.name === name) box.checked = box.value === value;
  }
  for (const part of all("[data-part]")) part.replaceWith(html.getElementById(part.id) || part);
  if (search && isUntouchedSince(left)) setEntries([search.value]);
  else searchAgain();
}

/**
 * @param {Document} html
 * @param {boolean} isElsewhere
 * @param {HTMLFormElement | null} form
 */
function replacePage(html, isElsewhere, form) {
  if (!isElsewhere) keepWhatIsBegun(byId("page"), html, form);
  byId("page").replaceWith(/** @type {HTMLElement} */ (html.getElementById("page")));
  if (isElsewhere || location.search.includes("saved=")) scrollTo(0, 0);
}

/** @param {string} focused The id of what had the keyboard before. */
export function prepare(focused) {
  const [sheet] = all(".sheet");
  for (const covered of all(".masthead, .turn, .desk, #strip, #play")) covered.toggleAttribute("inert", Boolean(sheet));
  const focus = all("[data-focus], [data-focus-first] input[type=text]")[0] || document.getElementById(focused);
  if (focus && !byId("alerts").contains(document.activeElement)) focus.focus();
  if (sheet) keepClearOfLastTap(sheet);
  showChosenKind();
}
