// Keeps a seat map on which nothing can be picked up to date.

import { enliven } from "./seatmap.js";

const map = document.querySelector(".seatmap");
if (map instanceof HTMLElement) enliven(map, { onLost() {}, onRevised: () => location.reload() });
