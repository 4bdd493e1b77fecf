// Keeps a page of the office up to date: its seat map, and the parts marked data-fresh, which may give the seconds between polls.

import { fetchPage } from "./dom.js";
import { connectSeatMap } from "./seatmap.js";

const map = document.querySelector(".seatmap");
/** A page that shows a refusal is the answer to a form, and has no address of its own. */
const address = location.pathname.replace(/(\/office\/shows\/\w+)\/(?!cancel).*/, "$1");
const query = new URLSearchParams(location.search);

if (map instanceof HTMLElement) {
  // The stream tells of this page's own form before its answer comes.
  let leaving = false;
  document.addEventListener("submit", () => (leaving = true));
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  const seats = connectSeatMap(map, {
    onLost() {},
    onRevised() {
      query.delete("seat");
      for (const seat of seats) if (seat.checked) query.append("seat", seat.value);
      if (!leaving) location.replace(`${address}?${query}`);
    },
  });
}

const parts = [...document.querySelectorAll("[data-fresh]")];
const pause = 1000 * Number(parts[0]?.getAttribute("data-fresh") || 10);

async function refresh() {
  const page = document.hidden ? null : await fetchPage(`${address}?${query}`).catch(() => null);
  for (const part of parts) {
    const fresh = page?.getElementById(part.id);
    // Replacing what has the focus would lose it.
    if (fresh && fresh.innerHTML !== part.innerHTML && !part.contains(document.activeElement)) part.replaceChildren(...fresh.childNodes);
  }
  setTimeout(refresh, pause);
}
setTimeout(refresh, pause);
