// Counts down to a sale, and keeps a place in the queue up to date. Only the server says how long is left.

import { find } from "./dom.js";
import { t } from "./i18n.js";

/** @typedef {{ mark: string, after: number, left: number, texts?: Record<string, string> }} State */

const queue = find("#queue", HTMLElement);
const { path = "", state: statePath = "", mark, after, left } = queue.dataset;
const placed = "placed" in queue.dataset;
const dials = queue.querySelectorAll(".dials b");
// Only differences of this clock are used, so it may be set wrong.
let opening = Date.now() + Number(left);
let timer = 0;
let leaving = 0;

/**
 * Leaves a text alone if it is the same, or a screen reader would repeat it.
 * @param {Element} element
 * @param {string} text
 */
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function drawDials() {
  const seconds = Math.max(0, Math.ceil((opening - Date.now()) / 1000));
  const values = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60];
  values.forEach((value, i) => say(dials[i], String(Math.floor(value)).padStart(2, "0")));
  // Without a place there is no turn to wait for. The delay keeps a crowd from asking in the same instant.
  if (seconds === 0 && !placed) leaving ||= setTimeout(() => location.replace(path), Math.random() * 1000);
}

/** @param {number} seconds */
function pollIn(seconds) {
  clearTimeout(timer);
  timer = setTimeout(poll, seconds * 1000);
}

// It goes on in a hidden tab, since that is where people wait.
async function poll() {
  /** @type {State | null} */
  const state = await fetch(statePath, { signal: AbortSignal.timeout(10_000) })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (placed) say(find("#offline", HTMLElement), state ? "" : t("We cannot reach the box office just now. Your place is safe, and we will keep trying."));
  if (!state) return pollIn(2 + Math.random() * 4);
  if (state.mark !== mark) return location.replace(path);
  opening = Date.now() + state.left;
  for (const [name, text] of Object.entries(state.texts ?? {})) say(find(`[data-text=${name}]`, HTMLElement), text);
  pollIn(state.after);
}

if (dials.length > 0) setInterval(drawDials, 250);
if (Number(after)) {
  pollIn(Number(after));
  document.addEventListener("visibilitychange", () => document.hidden || pollIn(0));
}
