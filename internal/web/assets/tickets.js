// Shows a booking's or an order's page afresh when its payment, its hold or its refund has moved on.

import { countDown, watchState } from "./countdown.js";
import { find } from "./dom.js";

const { state = "", mark, stage } = find("#booking", HTMLElement).dataset;
const opened = Date.now();
// Unlike a reload, this never sends a form again.
const reopen = () => location.replace(location.pathname);

// News is likeliest in the first moments, and for as long as a payment is awaited.
const interval = () => (stage === "paying" ? 2000 : Math.min(2000 + (Date.now() - opened) / 4, 60_000));

watchState(state, interval, (now) => {
  if (now.mark !== mark) reopen();
  return now.mark === mark;
});
countDown(reopen);
