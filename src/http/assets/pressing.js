// A button that is replaced between the press and the release would lose the tap.

/** Some controls keep the release to themselves, as a drop-down does. */
const LONGEST_PRESS_MS = 3000;

let isDown = false;
let pressedAt = 0;
let release = 0;

export function isPressing() {
  return isDown && performance.now() < pressedAt + LONGEST_PRESS_MS;
}

export async function whenReleased() {
  while (isPressing()) await new Promise((resolve) => setTimeout(resolve, 20));
}

addEventListener("pointerdown", () => {
  // A busy page may hear of the next press before the last release's timer has run.
  clearTimeout(release);
  isDown = true;
  pressedAt = performance.now();
});
addEventListener("pointerup", () => (release = setTimeout(() => (isDown = false))));
addEventListener("pointercancel", () => (isDown = false));
addEventListener("contextmenu", () => (isDown = false));
