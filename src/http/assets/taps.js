// The layout keeps most second taps harmless. This covers the rest: whatever a tap uncovers, and a neighbour that an
// unsteady finger reaches. The spot of a tap is held until the person goes on to something else, or some seconds pass.
// No event's own clock is read, for Safari 13 gives wrong times.
import { all, byId, targetOf } from "./dom.js";
import { state } from "./server.js";
import { hasJustMoved } from "./shifting.js";

const CONTROLS = "a, button, summary, label.check";
/** These are tapped again on purpose, and record nothing. */
const REPEATING = "[data-repeats], form:not(.sheet) label.check";
/** A tap on one of these is for it or for nothing, though a browser moves a tap to the nearest button. */
const PLACES = ".board, .name";

/** How far an unsteady finger strays between two taps. Two boards are further apart. */
const REACH_PX = 32;
const HOLD_MS = 6000;
const DOUBLE_TAP_MS = 1100;
const LONGEST_LOAD_MS = 15000;
const NOTICE_MS = 3000;

/** @typedef {{ x: number, y: number }} Spot */
/** @typedef {Spot & { since: number, repeats: boolean }} Tap */

/** @type {Tap | null} It outlasts the page, as a link's second tap does. */
let held = JSON.parse(sessionStorage.getItem("tap") || "null");
/** @type {Spot | null} Where it really fell. A click has the place to which the browser moved it. */
let finger = null;
let isPassingOn = false;
let noticeTimer = 0;

/** @param {Tap | null} tap */
function hold(tap) {
  held = tap;
  sessionStorage.setItem("tap", JSON.stringify(tap));
}

/** The clock may have been set back. */
function heldFor() {
  return held ? Math.abs(Date.now() - held.since) : Infinity;
}

/** The seconds count from when the answer shows, however slow it was. */
export function renewTheHold() {
  if (held && heldFor() < LONGEST_LOAD_MS) hold({ ...held, since: Date.now() });
}

/** @param {Spot} spot */
function isWithinReach(spot) {
  return held !== null && Math.hypot(spot.x - held.x, spot.y - held.y) <= REACH_PX;
}

/**
 * @param {Spot} spot
 * @param {HTMLElement | null} control
 */
function isHeld(spot, control) {
  const isRepeated = held && held.repeats && control && control.matches(REPEATING);
  return isWithinReach(spot) && (state.underWay > 0 || heldFor() < (isRepeated ? DOUBLE_TAP_MS : HOLD_MS));
}

/**
 * @param {Spot} spot
 * @param {HTMLElement} control
 */
function wasAimedElsewhere(spot, control) {
  const touched = document.elementFromPoint(spot.x, spot.y);
  const place = touched && touched.closest(PLACES);
  return Boolean(place && !place.contains(control));
}

/**
 * `null` if the tap is taken. Otherwise the id of the notice that says why not, which is empty if none is needed.
 * @param {Spot} spot
 * @param {HTMLElement | null} control
 */
function objectionTo(spot, control) {
  if (isHeld(spot, control)) {
    const isPlainlyDone = !control || control.matches("[aria-current], [aria-pressed=true], .finished");
    return isPlainlyDone || heldFor() < DOUBLE_TAP_MS ? "" : "tapped-twice";
  }
  if (control && wasAimedElsewhere(spot, control)) return "";
  return control && hasJustMoved(control) ? "tapped-too-soon" : null;
}

/** @param {string} id */
function showNotice(id) {
  clearTimeout(noticeTimer);
  for (const notice of all("p", byId("passed-over"))) notice.hidden = notice.id !== id;
  if (id) noticeTimer = setTimeout(() => showNotice(""), NOTICE_MS);
}

/** @param {MouseEvent} event */
function spotOf(event) {
  return finger || { x: event.clientX, y: event.clientY };
}

/** @param {MouseEvent} event */
function click(event) {
  // A label passes its tap on to its box, and the keyboard counts no clicks.
  if (isPassingOn || event.detail === 0) return;
  const [spot, control] = [spotOf(event), targetOf(event, CONTROLS)];
  const objection = objectionTo(spot, control);
  finger = null;
  showNotice(objection || "");
  byId("passed-over").style.top = `${spot.y + (spot.y < 4 * REACH_PX ? 2 : -4) * REACH_PX}px`;
  if (objection !== null) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (control) {
    hold({ ...spot, since: Date.now(), repeats: control.matches(REPEATING) });
    isPassingOn = control.matches("label") && !(event.target instanceof HTMLInputElement);
    setTimeout(() => (isPassingOn = false));
  }
}

/**
 * This is when a control takes the focus, and when a list or a keyboard opens.
 * @param {MouseEvent} event
 */
function mouseDown(event) {
  if (objectionTo(spotOf(event), targetOf(event, CONTROLS)) !== null) event.preventDefault();
}

/** @param {PointerEvent} event */
function pointerDown(event) {
  finger = { x: event.clientX, y: event.clientY };
  isPassingOn = false;
  leaveFor(finger);
}

/** @param {Spot} spot */
function leaveFor(spot) {
  if (held && !isWithinReach(spot)) hold(null);
}

/**
 * Moves a sheet or a question as little as will leave none of its buttons on the spot that is held, so that a quick
 * clerk can go straight on.
 * @param {HTMLElement} dialog
 */
export function keepClearOfLastTap(dialog) {
  if (!held) return;
  const { x, y } = held;
  const isUnderIt = (/** @type {DOMRect} */ box, /** @type {number} */ shift) =>
    x > box.left - REACH_PX && x < box.right + REACH_PX && y > box.top + shift - REACH_PX && y < box.bottom + shift + REACH_PX;
  const buttons = all("button", dialog).filter((button) => button.offsetParent);
  const places = buttons.map((button) => button.getBoundingClientRect());
  const { top, bottom } = dialog.getBoundingClientRect();
  // A sheet can be scrolled to, and an alert cannot.
  const roomBelow = dialog.closest(".veil") ? Infinity : innerHeight - bottom;
  for (let distance = 0; distance < innerHeight; distance += 10) {
    const shifts = [-distance, distance].filter((shift) => -top <= shift && shift <= roomBelow);
    const shift = shifts.find((shift) => !places.some((box) => isUnderIt(box, shift)));
    if (shift !== undefined) {
      dialog.style.top = `${shift}px`;
      return;
    }
  }
}

addEventListener("pointerdown", pointerDown, true);
addEventListener("mousedown", mouseDown, true);
addEventListener("click", click, true);
for (const goingOn of ["keydown", "beforeinput", "wheel"]) addEventListener(goingOn, () => held && hold(null), { capture: true, passive: true });
// Scrolling is going on too, once the finger has left the spot.
addEventListener("touchmove", ({ touches: [touch] }) => touch && leaveFor({ x: touch.clientX, y: touch.clientY }), { passive: true });
renewTheHold();
