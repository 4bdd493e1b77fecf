// The counter's seat map: says what is picked, and what somebody else has taken meanwhile.

import { find } from "./dom.js";
import { t } from "./i18n.js";
import { connectSeatMap } from "./seatmap.js";

/** @param {HTMLFormElement} form */
function start(form) {
  const news = find("#news", HTMLElement);
  const seats = connectSeatMap(find(".seatmap", HTMLElement), { onLost, onRevised });
  const picked = () => seats.filter((seat) => seat.checked).map((seat) => seat.value);

  // This form's own hold shows up on the stream before its answer does.
  let leaving = false;
  document.addEventListener("submit", () => (leaving = true));
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  function sumUp() {
    find("#picked b", HTMLElement).textContent = picked().join(", ") || t("Pick seats");
  }

  /** @param {HTMLInputElement[]} lost */
  function onLost(lost) {
    if (leaving) return;
    const textContent = t("Somebody else has just taken %s.", lost.map((seat) => seat.value).join(", "));
    news.replaceChildren(Object.assign(document.createElement("p"), { className: "notice bad", textContent }));
    sumUp();
  }

  function onRevised() {
    const fields = [...new FormData(form)].filter(([name]) => name !== "key" && name !== "once").map(([name, value]) => [name, String(value)]);
    if (!leaving) location.replace(`${form.action}?${new URLSearchParams(fields)}`);
  }

  form.addEventListener("change", () => {
    news.replaceChildren();
    sumUp();
  });
}

const form = document.querySelector("#seats");
if (form instanceof HTMLFormElement) start(form);
