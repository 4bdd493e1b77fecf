// Draws a seat plan as it is typed. The server reads and draws it, so that there is one parser.

import { fetchPage, find } from "./dom.js";

const PAUSE = 250;

const form = find(".editor", HTMLFormElement);
const fill = find("[value=fill]", HTMLButtonElement, form);
const text = form.querySelector("textarea");

let timer = 0;
let latest = 0;

async function draw() {
  const request = ++latest;
  const body = new FormData(form);
  body.delete("file");
  const page = await fetchPage(fill.formAction, { method: "POST", body }).catch(() => null);
  if (request !== latest) return;

  const fault = page?.getElementById("fault")?.textContent ?? "The drawing is out of date, since the server gave none. Your text is still here.";
  const drawing = find("#drawing", HTMLElement);
  find("#fault", HTMLElement).textContent = fault;
  drawing.classList.toggle("stale", fault !== "");
  text?.setAttribute("aria-invalid", String(fault !== ""));
  if (!page || fault) return;
  drawing.replaceChildren(...find("#drawing", HTMLElement, page).childNodes);

  // Prices are replaced only when others are asked for, as one of them may be being typed.
  const [shown, wanted] = [find("#unpriced", HTMLElement), find("#unpriced", HTMLElement, page)];
  /** @param {Element} prices */
  const names = (prices) => [...prices.querySelectorAll("input")].map(({ name }) => name).join();
  if (names(shown) !== names(wanted)) shown.replaceChildren(...wanted.childNodes);
}

text?.addEventListener("input", () => {
  clearTimeout(timer);
  timer = window.setTimeout(draw, PAUSE);
});

find("#file", HTMLInputElement).addEventListener("change", () => form.requestSubmit(find("[value=upload]", HTMLButtonElement)));

// Enter would otherwise press the form's first button, which saves.
for (const size of form.querySelectorAll(".toolbar input")) {
  size.addEventListener("keydown", (event) => {
    if (!(event instanceof KeyboardEvent) || event.key !== "Enter") return;
    event.preventDefault();
    form.requestSubmit(fill);
  });
}
