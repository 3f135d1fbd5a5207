// Following what other devices do, in the parts marked data-live.
import { all, boxes, byId, focusedId, keepWhatIsBegun } from "./dom.js";
import { load, state } from "./server.js";
import { AFTER_OTHER_CHANGE_MS, survey } from "./taps.js";

/** Waiting times and the turn of the day change with no event. */
const CLOCK_MS = 30000;
const WALL_TURN_MS = 10000;

/** @type {EventSource | undefined} */
let events;
let isRefreshing = false;
let isStale = false;
let isPressing = false;

/** A browser allows few connections to one server, so a hidden tab gives its own up. */
export function listen() {
  const isWanted = !document.hidden && (all("[data-live]").length > 0 || !byId("offline").hidden);
  const isListening = events && events.readyState !== EventSource.CLOSED;
  if (events && !isWanted) events.close();
  if (isListening || !isWanted) return;
  events = new EventSource("/events");
  events.onmessage = refresh;
  events.onerror = refresh;
}

async function refresh() {
  isStale = isRefreshing || state.underWay > 0 || isPressing;
  if (isStale || !state.isOwnAddress) return;
  const started = state.generation;
  isRefreshing = true;
  const answer = await load(location.href);
  isRefreshing = false;
  if (started !== state.generation || isPressing) {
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

// A button that moves between the press and the release would lose the tap.
addEventListener("pointerdown", () => (isPressing = true));
addEventListener("pointerup", () => setTimeout(() => (isPressing = false)));
addEventListener("pointercancel", () => (isPressing = false));
addEventListener("contextmenu", () => (isPressing = false));
document.addEventListener("visibilitychange", listen);
setInterval(() => isStale && refresh(), 100);
setInterval(listen, 1000);
setInterval(turnTheWall, WALL_TURN_MS);
setInterval(() => !document.hidden && all("[data-live]").length > 0 && refresh(), CLOCK_MS);
