// Shows a party's page afresh when its place changes, or its offer comes or ends.

import { countDown, watchState } from "./countdown.js";

const party = document.querySelector("#party");
const opened = Date.now();

if (party instanceof HTMLElement) {
  // A wait can take days, and an offer lasts far longer than the longest interval.
  watchState(party.dataset.state ?? "", () => Math.min(3000 + (Date.now() - opened) / 4, 60_000), ({ mark }) => {
    if (mark !== party.dataset.mark) location.reload();
    return mark === party.dataset.mark;
  });
}
countDown(() => location.reload());
