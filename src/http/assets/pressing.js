// A button that is replaced between the press and the release would lose the tap.

/** Some controls keep the release to themselves, as a drop-down does. */
const LONGEST_PRESS_MS = 1000;

let isDown = false;

export function isPressing() {
  return isDown;
}

export async function whenReleased() {
  const deadline = performance.now() + LONGEST_PRESS_MS;
  while (isDown && performance.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 20));
}

addEventListener("pointerdown", () => (isDown = true));
addEventListener("pointerup", () => setTimeout(() => (isDown = false)));
addEventListener("pointercancel", () => (isDown = false));
addEventListener("contextmenu", () => (isDown = false));
