// Following what other devices do, in the parts marked data-live.
import { all, byId, holdTaps, keepWhatIsBegun } from "./dom.js";
import { load, state } from "./server.js";

const MOVED_MS = 1000;
/** Waiting times and the turn of the day change with no event. */
const CLOCK_MS = 30_000;

/** @type {EventSource | undefined} */
let events;
let [isRefreshing, isStale, isPressing] = [false, false, false];

/** A browser allows few connections to one server, so a hidden tab gives its own up. */
export function listen() {
  const isWanted = !document.hidden && (all("[data-live]").length > 0 || !byId("offline").hidden);
  if (!isWanted) events?.close();
  if (!isWanted || (events && events.readyState !== EventSource.CLOSED)) return;
  events = new EventSource("/events");
  events.onmessage = refresh;
  events.onerror = refresh;
}

async function refresh() {
  isStale = isRefreshing || state.isSending || isPressing;
  if (isStale || !state.isOwnAddress) return;
  const started = state.generation;
  isRefreshing = true;
  const answer = await load(location.href);
  isRefreshing = false;
  isStale ||= started !== state.generation || isPressing;
  if (answer?.response.status === 401) location.reload();
  if (answer && started === state.generation && !isPressing) all("[data-live]").forEach((part) => renew(part, answer.html));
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

/** @param {HTMLElement} part */
function withoutKeys(part) {
  return part.innerHTML.replace(/name="key" value="\d+"/g, "");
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
