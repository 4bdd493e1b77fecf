// Counts a hold down. Only the server says how long is left, and whether it has ended.

import { find } from "./dom.js";
import { t } from "./i18n.js";

/** @typedef {{ left: number, status: string, mark: string }} State */

const URGENT = 60_000;

/**
 * Asks about a booking every so often while the page is in view, and at once when it comes back into view.
 * @param {string} address
 * @param {() => number} interval
 * @param {(state: State) => boolean} onState Returns whether to go on.
 */
export function watchState(address, interval, onState) {
  let timer = setTimeout(ask, interval());
  let asking = false;

  async function ask() {
    if (document.hidden || asking) return;
    clearTimeout(timer);
    asking = true;
    const state = await fetch(address, { signal: AbortSignal.timeout(10_000) })
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (state && !onState(state)) return;
    asking = false;
    timer = setTimeout(ask, interval());
  }

  document.addEventListener("visibilitychange", ask);
  addEventListener("pageshow", (event) => event.persisted && ask());
}

/**
 * Runs the page's countdown, if it has one.
 * @param {(countdown: HTMLElement) => void} onEnd
 */
export function countDown(onEnd) {
  const countdown = document.querySelector(".countdown");
  if (!(countdown instanceof HTMLElement)) return;
  const time = find("[data-time]", HTMLElement, countdown);
  const warning = find("[role=status]", HTMLElement, countdown);
  // Unlike performance.now, this clock runs on while a phone sleeps. Only differences of it are used.
  let deadline = Date.now() + Number(countdown.dataset.left);
  const left = () => Math.max(0, deadline - Date.now());

  const draw = () => {
    const seconds = Math.ceil(left() / 1000);
    if (seconds >= 3600) return; // the time of day says it better
    const clock = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    time.textContent = t("for %s|minutes and seconds, in the place of “until 19:30” in “Seats held until 19:30”", clock);
    const urgent = countdown.classList.toggle("urgent", left() <= URGENT);
    const text = urgent ? t("Less than a minute is left to pay.") : "";
    if (warning.textContent !== text) warning.textContent = text;
  };
  const ticking = setInterval(draw, 500);
  draw();

  watchState(countdown.dataset.state ?? "", () => Math.min(5000, left() + 500), (state) => {
    deadline = Date.now() + state.left;
    if (state.status === "pending") return true;
    clearInterval(ticking);
    onEnd(countdown);
    return false;
  });
}
