// Keeps an order's total up to date, and shows the change. Every amount comes from the server.

import "./counter-redeem.js";
import { find } from "./dom.js";
import { keepFresh, refreshChoices } from "./fresh.js";
import { t } from "./i18n.js";

const form = find("#order", HTMLFormElement);
const given = find("#given", HTMLInputElement);

const path = form.action.replace(/\/order$/, "");
const question = () => String(new URLSearchParams({ given: given.value, total: find("[name=total]", HTMLInputElement).value }));

async function showChange() {
  const change = find("#change", HTMLOutputElement);
  const asked = question();
  change.value = "";
  if (given.value === "") return;
  const response = await fetch(`${path}/change?${asked}`, { redirect: "error" }).catch(() => null);
  const answer = response?.ok ? await response.text() : t("The change could not be worked out.");
  if (asked === question()) change.value = answer;
}

const update = keepFresh(form, (page) => {
  const fresh = page.querySelector("#bill");
  if (!fresh) return location.replace(path);
  find("#bill", HTMLElement).replaceChildren(...fresh.childNodes);
  document.querySelector("#memberships")?.replaceChildren(...(page.querySelector("#memberships")?.childNodes ?? []));
  refreshChoices("#types", page);
  for (const old of document.querySelectorAll("main > [role=alert]")) old.remove();
  const problem = page.querySelector("main > [role=alert]");
  if (problem) form.before(problem);
  showChange();
});

// The buyer's details wait for the payment, since they change no price.
form.addEventListener("change", ({ target }) => target instanceof HTMLInputElement && /^(type:|add:|coupon)/.test(target.name) && update());
given.addEventListener("input", showChange);
