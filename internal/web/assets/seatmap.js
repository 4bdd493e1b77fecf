// Brings a drawn seat map to life. What picking a seat means is up to the page around it.

import { find } from "./dom.js";
import { t } from "./i18n.js";
import { enableKeys } from "./keys.js";
import { follow } from "./live.js";
import { enableZoom } from "./zoom.js";

/** @type {Record<string, string>} */
const statusNames = { available: t("Free|seat"), held: t("Held"), booked: t("Sold"), blocked: t("Blocked") };

/**
 * Picks a seat or lets it go, with the rest of its sofa.
 * @param {HTMLInputElement} seat
 * @param {boolean} picked
 */
export function pick(seat, picked) {
  seat.checked = picked;
  if (!seat.dataset.sofa) return;
  for (const other of seat.closest(".seatmap")?.querySelectorAll(`[data-sofa="${seat.dataset.sofa}"]:enabled`) ?? []) {
    if (other instanceof HTMLInputElement) other.checked = picked;
  }
}

/**
 * @param {HTMLElement} map
 * @param {object} listeners
 * @param {(seats: HTMLInputElement[]) => void} listeners.onLost Picked seats have been taken, and are picked no longer.
 * @param {() => void} listeners.onRevised The plan or the prices have changed, so the map must be drawn again.
 * @returns {HTMLInputElement[]} The seats, in the plan's order.
 */
export function connectSeatMap(map, { onLost, onRevised }) {
  const seats = [...map.querySelectorAll("input")];
  const byId = new Map(seats.map((seat) => [seat.value, seat]));
  const connection = find(".connection", HTMLElement, map);
  const moveOff = enableKeys(map, seats);
  enableZoom(map);
  map.addEventListener("change", ({ target }) => target instanceof HTMLInputElement && pick(target, target.checked));

  /** @param {import("./live.js").Update} update */
  function apply(update) {
    if (update.revision && update.revision !== Number(map.dataset.revision)) return onRevised();
    const taken = [];
    for (const { id, status } of update.seats) {
      const seat = byId.get(id);
      if (!seat) continue;
      if (status !== "held" && !("staff" in map.dataset && status === "booked")) delete seat.dataset.own;
      const openToStaff = seat.toggleAttribute("data-blocked", status === "blocked" && "staff" in map.dataset && !("broken" in seat.dataset));
      if ("overview" in map.dataset) Object.assign(seat, { ariaDescription: statusNames[status] }).dataset.status = status;
      else if (status === "available" || openToStaff) seat.disabled = false;
      else if (!seat.disabled && !("own" in seat.dataset)) taken.push(seat);
    }
    moveOff(taken);
    const lost = taken.filter((seat) => seat.checked);
    for (const seat of taken) Object.assign(seat, { checked: false, disabled: true });
    if (lost.length > 0) onLost(lost);
  }

  follow(map.dataset.show ?? "", Number(map.dataset.version), apply, (live) => {
    connection.textContent = live ? t("Live|kept up to date") : t("Reconnecting…");
    connection.classList.toggle("live", live);
  });

  // Titles in the markup would be read out twice, so a seat gets one only under a pointer.
  map.addEventListener("mouseover", ({ target }) => {
    if (target instanceof HTMLInputElement) target.title = target.getAttribute("aria-label") ?? "";
  });
  return seats;
}
