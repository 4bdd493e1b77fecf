// Keeps the checkout's total up to date. Every amount comes from the server.

import { countDown } from "./countdown.js";
import { find } from "./dom.js";
import { keepFresh } from "./fresh.js";

const form = find("#checkout", HTMLFormElement);
const pay = find("#pay", HTMLButtonElement);
const reopen = () => location.replace(form.action);
const update = keepFresh(form, show);

/** @param {Document} page */
function show(page) {
  const seats = (/** @type {Document} */ of) => of.querySelector("#items")?.getAttribute("data-seats");
  if (seats(page) !== seats(document)) return reopen();
  page.querySelector(".unscripted-news")?.remove();
  for (const part of document.querySelectorAll("[data-fresh]")) {
    const fresh = page.getElementById(part.id);
    if (fresh && fresh.innerHTML !== part.innerHTML) part.replaceChildren(...fresh.childNodes);
  }
}

form.addEventListener("change", ({ target }) => target instanceof HTMLElement && "priced" in target.dataset && update());

// Enter would press the form's first button, which applies a code.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.target instanceof Element) || !event.target.matches("#email, #phone")) return;
  event.preventDefault();
  form.requestSubmit(pay);
});

addEventListener("pageshow", (event) => event.persisted && reopen());
document.querySelector("[aria-invalid]")?.scrollIntoView({ block: "center" });
countDown(reopen);
