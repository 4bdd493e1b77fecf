// Sends presses on the till's products in the background, one at a time, so that quick ones all count and the page stays where it is.

import "./counter-redeem.js";
import { fetchPage, find } from "./dom.js";

const till = () => find("#till", HTMLFormElement);

/** Settles once every press so far is answered. */
let answered = Promise.resolve();
let waiting = 0;

/**
 * Finds the twin of a button in the form as it is now.
 * @param {HTMLButtonElement} button
 */
const twinOf = (button) => [...till().querySelectorAll("button")].find((b) => b.name === button.name && b.value === button.value);

/** @param {HTMLButtonElement} button */
async function send(button) {
  const fields = [...new FormData(till())].map(([name, value]) => [name, String(value)]);
  const body = new URLSearchParams([...fields, [button.name, button.value]]);
  const page = await fetchPage(till().action, { method: "POST", body }).catch(() => null);
  const fresh = page?.querySelector("#till");
  // An answer that needs more than the form, such as money to give back, is left to the browser.
  if (!page || !(fresh instanceof HTMLFormElement) || page.querySelector("main > form.notice")) return sendPlainly(body);
  show(page, fresh);
}

/**
 * Sends the same fields again, which the server then handles only once.
 * @param {URLSearchParams} body
 * @returns {Promise<void>} It never settles, as the page is being left.
 */
function sendPlainly(body) {
  const form = Object.assign(document.createElement("form"), { method: "post", action: till().action });
  for (const [name, value] of body) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  document.body.appendChild(form).submit();
  return new Promise(() => {});
}

/**
 * @param {Document} page
 * @param {HTMLFormElement} fresh
 */
function show(page, fresh) {
  const focused = document.activeElement;
  for (const typed of till().querySelectorAll("input[id]")) {
    const twin = fresh.querySelector(`#${typed.id}`);
    if (typed instanceof HTMLInputElement && twin instanceof HTMLInputElement) twin.value = typed.value;
  }
  fresh.querySelector("[autofocus]")?.removeAttribute("autofocus");
  till().replaceWith(fresh);
  for (const old of document.querySelectorAll("main > [role=alert]")) old.remove();
  const problem = page.querySelector("main > [role=alert]");
  if (problem) fresh.before(problem);
  if (focused instanceof HTMLButtonElement) (twinOf(focused) ?? fresh.querySelector(".product"))?.focus({ preventScroll: true });
  else if (focused?.id) document.getElementById(focused.id)?.focus();
}

document.addEventListener("submit", async (event) => {
  const button = event.submitter;
  if (event.target !== till() || !(button instanceof HTMLButtonElement)) return;
  if (button.name === "more" || button.name === "less") {
    event.preventDefault();
    waiting++;
    answered = answered.then(() => send(button)).finally(() => waiting--);
  } else if (waiting > 0) {
    event.preventDefault();
    const total = () => till().querySelector("input[name=total]");
    const shown = total()?.getAttribute("value");
    await answered;
    if (shown) total()?.setAttribute("value", shown); // no other was agreed to
    const twin = twinOf(button);
    if (twin) till().requestSubmit(twin);
  }
});
