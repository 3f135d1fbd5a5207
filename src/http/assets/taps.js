// A tap acts only on what the person saw and meant. This passes over the second half of a double tap, and a tap on
// a control that has only just appeared or moved. The keyboard is never held up.
import { all, targetOf } from "./dom.js";

const WATCHED = "button, summary, label.check, a.name, a.button";

const DOUBLE_TAP_MS = 1100;
/** For when another control has come under the finger, so that a second tap would do something else. */
const SLOW_DOUBLE_TAP_MS = 2500;
/** How far an unsteady finger strays between two taps. */
const STRAY_PX = 30;
/** Nobody reads and aims faster than this, even at a change that they asked for. */
export const AFTER_OWN_CHANGE_MS = 300;
/** A finger may already be on its way when something else changes the page. */
export const AFTER_OTHER_CHANGE_MS = 1000;

/** @typedef {{ x: number, y: number, at: number, control: string }} Tap */

/** @type {Map<string, { since: number, wait: number }>} By what each control is, and where. */
let controls = new Map();
/** @type {Tap} It outlasts the page, because the second tap on a link lands on the next one. */
let lastTap = JSON.parse(sessionStorage.getItem("tap") || '{"x":0,"y":0,"at":0,"control":""}');
let lastInputAt = 0;
let isPassingOn = false;

/** @param {HTMLElement} control */
function identity(control) {
  const form = control.closest("form");
  const attributes = ["href", "formaction", "name", "value"].map((name) => control.getAttribute(name));
  return control.id || [form && form.getAttribute("action"), ...attributes, control.textContent].join(" ");
}

/**
 * Scrolling is the person's own doing, and changes none of this.
 * @param {HTMLElement} control
 */
function identityAndPlace(control) {
  let left = 0;
  let top = 0;
  for (let box = /** @type {Element | null} */ (control); box instanceof HTMLElement; box = box.offsetParent) {
    left += box.offsetLeft;
    top += box.offsetTop;
  }
  return `${identity(control)} ${left} ${top}`;
}

/**
 * Notes when each control came to be where it is. One that a sheet covers appears when the sheet goes.
 * @param {number} wait How long those that are new ignore a tap.
 */
export function survey(wait) {
  const sheet = all(".veil")[0];
  const shown = sheet ? [...all(WATCHED, sheet), ...all("#alerts button, #alerts a")] : all(WATCHED);
  const places = shown.filter((control) => control.offsetParent).map(identityAndPlace);
  const now = Date.now();
  controls = new Map(places.map((place) => [place, controls.get(place) || { since: now, wait }]));
}

/** For whatever nobody announced: a fold that opens, a window that turns, a font that arrives. */
function surveyUnasked() {
  survey(Date.now() - lastInputAt < AFTER_OWN_CHANGE_MS ? AFTER_OWN_CHANGE_MS : AFTER_OTHER_CHANGE_MS);
}

/**
 * @param {Tap} tap
 * @param {HTMLElement} control
 */
function isMeant(tap, control) {
  const isAtTheSameSpot = Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < STRAY_PX;
  const isAgain = isAtTheSameSpot || tap.control === lastTap.control;
  if (isAgain && Math.abs(tap.at - lastTap.at) < DOUBLE_TAP_MS) return false;

  const seen = controls.get(identityAndPlace(control));
  if (!seen) return true;
  const cameUnderTheFinger = isAtTheSameSpot && seen.since > lastTap.at;
  const onlyLeadsToAPage = control.matches("a:not([data-swap])");
  if (cameUnderTheFinger && !onlyLeadsToAPage && Math.abs(tap.at - lastTap.at) < SLOW_DOUBLE_TAP_MS) return false;

  // The answer may have been slow, and the finger is tapping again out of impatience.
  const wait = cameUnderTheFinger ? AFTER_OTHER_CHANGE_MS : seen.wait;
  const wasClockSetBack = seen.since > Date.now();
  return wasClockSetBack || tap.at - seen.since >= wait;
}

/** @param {MouseEvent} event */
function guard(event) {
  const control = targetOf(event, `${WATCHED}, a`);
  // A label passes its tap on to its box, and the keyboard counts no clicks.
  if (!control || isPassingOn || event.detail === 0) return;
  surveyUnasked();
  // When the finger fell, which on a busy tablet is a while before this runs.
  const at = Date.now() - (performance.now() - event.timeStamp);
  const tap = { x: event.clientX, y: event.clientY, at, control: identity(control) };
  if (!isMeant(tap, control)) {
    event.preventDefault();
    event.stopImmediatePropagation();
    control.setAttribute("data-ignored", "");
    setTimeout(() => control.removeAttribute("data-ignored"), AFTER_OWN_CHANGE_MS);
    return;
  }
  lastTap = tap;
  lastInputAt = tap.at;
  sessionStorage.setItem("tap", JSON.stringify(tap));
  isPassingOn = control.matches("label") && !(event.target instanceof HTMLInputElement);
  setTimeout(() => {
    isPassingOn = false;
    surveyUnasked();
  });
}

/**
 * Moves a sheet or a question as little as will leave none of its buttons under the last tap.
 * @param {HTMLElement} dialog
 */
export function keepClearOfLastTap(dialog) {
  const isUnderIt = (/** @type {DOMRect} */ box, /** @type {number} */ shift) =>
    lastTap.x > box.left - STRAY_PX &&
    lastTap.x < box.right + STRAY_PX &&
    lastTap.y > box.top + shift - STRAY_PX &&
    lastTap.y < box.bottom + shift + STRAY_PX;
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

addEventListener("click", guard, true);
addEventListener("keydown", () => (lastInputAt = Date.now()), true);
addEventListener("input", () => (lastInputAt = Date.now()), true);
addEventListener("resize", surveyUnasked);
setInterval(() => document.hidden || surveyUnasked(), 250);
survey(AFTER_OWN_CHANGE_MS);
