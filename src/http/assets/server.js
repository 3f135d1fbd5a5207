// Asking the server, and saying so when it is away.
import { byId } from "./dom.js";

const PATIENCE_MS = 15000;

export const state = {
  /** Rises whenever the page is about to be replaced, so that an older answer is dropped. */
  generation: 0,
  /** How many taps and forms are on their way, or waiting for their turn. */
  underWay: 0,
  /** False after a form that was answered in place, when the address no longer gives this page. */
  isOwnAddress: true,
};

/**
 * Gives null, and says so on the page, if teai did not answer.
 * @param {string} address
 * @param {FormData | URLSearchParams} [body]
 */
export async function load(address, body) {
  const timeout = new AbortController();
  // An import takes as long as it takes.
  const timer = body instanceof FormData ? 0 : setTimeout(() => timeout.abort(), PATIENCE_MS);
  try {
    const response = await fetch(address, { method: body ? "POST" : "GET", body, signal: timeout.signal });
    const html = new DOMParser().parseFromString(await response.text(), "text/html");
    const isFromTeai = response.ok || html.getElementById("problem") !== null;
    byId("offline").hidden = isFromTeai;
    return isFromTeai ? { response, html } : null;
  } catch {
    byId("offline").hidden = false;
    return null;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * It changes whenever the club does. Empty if teai did not answer, or no longer knows this device.
 * @param {string} address
 */
export async function loadRevision(address) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), PATIENCE_MS);
  try {
    const response = await fetch(address, { signal: timeout.signal });
    return response.ok ? await response.text() : "";
  } catch {
    return "";
  } finally {
    clearTimeout(timer);
  }
}
