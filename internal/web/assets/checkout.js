// Keeps the checkout's total up to date. Every amount comes from the server.

import { countDown } from "./countdown.js";
import { fetchPage, find } from "./dom.js";

const form = find("#checkout", HTMLFormElement);
const pay = find("#pay", HTMLButtonElement);
const reopen = () => location.replace(form.action);

/** Updates go one at a time, so that an earlier one never undoes a later one, or a payment. */
let updating = /** @type {Promise<void> | null} */ (null);
let stale = false;

function update() {
  stale = true;
  updating ??= sendAll().finally(() => (updating = null));
}

async function sendAll() {
  while (stale) {
    stale = false;
    const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    // If this fails, the total that is shown is still the only one that can be paid.
    const page = await fetchPage(form.action, { method: "POST", body: new URLSearchParams(fields) }).catch(() => null);
    if (page) show(page);
  }
}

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

for (const button of form.querySelectorAll("[data-step]")) {
  button.addEventListener("click", () => {
    find("input", HTMLInputElement, button.parentElement ?? form).stepUp(Number(button.getAttribute("data-step")));
    update();
  });
}

// Enter would press the form's first button, which applies a code.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.target instanceof Element) || !event.target.matches("#email, #phone")) return;
  event.preventDefault();
  form.requestSubmit(pay);
});

form.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (button?.getAttribute("name") === "update") {
    event.preventDefault();
    update();
  } else if (updating) {
    event.preventDefault();
    const total = () => find("[name=total]", HTMLInputElement);
    const shown = total().value;
    await updating;
    total().value = shown; // the buyer agreed to no other
    form.requestSubmit(button);
  }
});

addEventListener("pageshow", (event) => event.persisted && reopen());
document.querySelector("[aria-invalid]")?.scrollIntoView({ block: "center" });
countDown(reopen);
