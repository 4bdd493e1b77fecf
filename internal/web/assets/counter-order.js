// Keeps an order's total up to date, and works out the change. Every amount that is charged comes from the server.

import { find } from "./dom.js";
import { keepFresh } from "./fresh.js";

const form = find("#order", HTMLFormElement);
const given = find("#given", HTMLInputElement);

function showChange() {
  const total = find("[data-figure]", HTMLElement).dataset.figure ?? "";
  const change = Number(given.value.replace(",", ".")) - Number(total);
  const amount = Math.abs(change).toFixed(total.split(".")[1]?.length ?? 0);
  const known = given.value !== "" && !Number.isNaN(change);
  find("#change", HTMLOutputElement).value = known ? `${change < 0 ? "Short by" : "Change:"} ${amount}` : "";
}

const update = keepFresh(form, (page) => {
  const fresh = page.querySelector("#bill");
  if (!fresh) return location.replace(form.action.replace(/\/order$/, ""));
  find("#bill", HTMLElement).replaceChildren(...fresh.childNodes);
  for (const old of document.querySelectorAll("main > [role=alert]")) old.remove();
  const problem = page.querySelector("main > [role=alert]");
  if (problem) form.before(problem);
  showChange();
});

// The buyer's details wait for the payment, since they change no price.
form.addEventListener("change", ({ target }) => target instanceof HTMLInputElement && /^(type:|add:|coupon)/.test(target.name) && update());
given.addEventListener("input", showChange);
