// Keeps a seat map on which nothing can be picked up to date.

import { connectSeatMap } from "./seatmap.js";

const map = document.querySelector(".seatmap");
if (map instanceof HTMLElement) connectSeatMap(map, { onLost() {}, onRevised: () => location.reload() });
