// Following what other devices do, in the parts marked data-live.
import { all, boxes, byId, focusedId, keepWhatIsBegun } from "./dom.js";
import { isPressing } from "./pressing.js";
import { load, loadRevision, state } from "./server.js";
import { AFTER_OTHER_CHANGE_MS, survey } from "./taps.js";

/** Waiting times and the turn of the day change with no event. */
const CLOCK_MS = 30000;
const ASK_MS = 500;
const WALL_TURN_MS = 10000;

/** Of the club, when it was last asked for. Empty if no answer came. */
let revision = "";
let isAsking = false;
let isRefreshing = false;
let isStale = false;

/** Not a stream of events: a browser allows six connections to a server, and a seventh window would never load. */
async function askForChanges() {
  const isWanted = !document.hidden && (all("[data-live]").length > 0 || !byId("offline").hidden);
  if (isAsking || !isWanted) return;
  isAsking = true;
  const latest = await loadRevision();
  isAsking = false;
  const isBack = latest !== "" && !byId("offline").hidden;
  if (latest === revision && latest !== "" && !isBack) return;
  revision = latest;
  refresh();
}

async function refresh() {
  isStale = isRefreshing || state.underWay > 0 || isPressing();
  if (isStale || !state.isOwnAddress) return;
  const started = state.generation;
  isRefreshing = true;
  const answer = await load(location.href);
  isRefreshing = false;
  if (started !== state.generation || isPressing()) {
    isStale = true;
  } else if (answer && answer.response.status === 401) {
    location.reload();
  } else if (answer) {
    for (const part of all("[data-live]")) renew(part, answer.html);
    survey(AFTER_OTHER_CHANGE_MS);
  }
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
