// Following what other devices do, in the parts marked data-live.
import { all, boxes, byId, focusedId, keepWhatIsBegun } from "./dom.js";
import { isPressing } from "./pressing.js";
import { load, loadRevision, state } from "./server.js";
import { changeThePage } from "./shifting.js";

/** Waiting times and the turn of the day change with no event. */
const CLOCK_MS = 30000;
const ASK_MS = 500;
/** A room may have hundreds of phones, and only a few desks. */
const ASK_FROM_A_PHONE_MS = 2000;
/** The more there are in the room, the less often each phone renews its list of them. */
const LIST_MS_PER_PERSON = 100;
const WALL_TURN_MS = 10000;

/** Of the club, when it was last asked for. Empty if no answer came. */
let revision = "";
let askedAt = 0;
let isAsking = false;
let isRefreshing = false;
let isStale = false;
let isListStale = false;
let refreshedAt = 0;

/** Not a stream of events: a browser allows six connections to a server, and a seventh window would never load. */
async function askForChanges() {
  const isWanted = !document.hidden && (all("[data-live]").length > 0 || !byId("offline").hidden);
  // A member's own page is told whether a change has touched it, and passes over the others.
  const [ownPage] = all("[data-follows]");
  const isTooSoon = ownPage && Math.abs(Date.now() - askedAt) < ASK_FROM_A_PHONE_MS;
  if (isAsking || !isWanted || isTooSoon) return;
  isAsking = true;
  askedAt = Date.now();
  const answer = await loadRevision(ownPage ? `${ownPage.dataset.follows}since=${revision}` : "/revision");
  isAsking = false;
  const [latest, what] = answer.split(" ");
  const hasChanged = ownPage ? what === "touched" : latest !== revision;
  revision = latest;
  isListStale = isListStale || what === "room";
  if (hasChanged || isListDue() || latest === "" || !byId("offline").hidden) refresh();
}

function isListDue() {
  const [list] = all("[data-people]");
  return isListStale && list && Math.abs(Date.now() - refreshedAt) >= LIST_MS_PER_PERSON * Number(list.dataset.people);
}

async function refresh() {
  isStale = isRefreshing || state.underWay > 0 || isPressing();
  if (isStale || !state.isOwnAddress) return;
  const started = state.generation;
  isRefreshing = true;
  isListStale = false;
  refreshedAt = Date.now();
  const answer = await load(location.href);
  isRefreshing = false;
  if (started !== state.generation || isPressing()) {
    isStale = true;
  } else if (answer && answer.response.status === 401) {
    location.reload();
  } else if (answer && answer.response.redirected) {
    // What the address named is gone, as after a restore.
    location.replace(answer.response.url);
  } else if (answer) {
    changeThePage(() => follow(answer.html));
  }
}

/** @param {Document} html */
function follow(html) {
  const [reason] = all("#problem p", html);
  byId("lost").hidden = !reason;
  all("span", byId("lost"))[0].textContent = reason ? reason.textContent : "";
  for (const part of all("[data-live]")) renew(part, html);
}

/**
 * @param {HTMLElement} part
 * @param {Document} html
 */
function renew(part, html) {
  const fresh = html.getElementById(part.id);
  if (!fresh) return;
  if (whatItShows(fresh) === whatItShows(part)) {
    // It still shows the truth, so its forms are as good as new.
    const [stamp] = boxes("[name=seen]", fresh);
    for (const box of boxes("[name=seen]", part)) box.value = stamp.value;
    return;
  }
  const focused = focusedId();
  keepWhatIsBegun(part, html);
  part.replaceWith(fresh);
  const again = document.getElementById(focused);
  if (again && again !== document.activeElement) again.focus();
}

/** @param {HTMLElement} part */
function whatItShows(part) {
  return part.outerHTML.replace(/name="(key|seen)" value="[^"]*"/g, "");
}

function turnTheWall() {
  const [wall] = all("[data-next]");
  if (!wall || document.hidden) return;
  history.replaceState(null, "", wall.dataset.next);
  refresh();
}

document.addEventListener("visibilitychange", askForChanges);
setInterval(() => isStale && refresh(), 100);
setInterval(askForChanges, ASK_MS);
setInterval(turnTheWall, WALL_TURN_MS);
setInterval(() => !document.hidden && all("[data-live]").length > 0 && refresh(), CLOCK_MS);
