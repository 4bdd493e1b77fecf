// Choosing a known film fills in the details of its last show.

import { find } from "./dom.js";

const film = document.querySelector("#film");

if (film instanceof HTMLInputElement) {
  const known = [...find("#films", HTMLDataListElement).options];
  const fields = ["minutes", "rating", "language", "format"].map((name) => find(`#${name}`, HTMLInputElement));
  /** The fields that were typed into, which are left alone. */
  const typed = new Set();
  for (const field of fields) field.addEventListener("input", () => typed.add(field));

  /** @param {string} title */
  const lookUp = (title) => known.find((option) => option.value.toLowerCase() === title.trim().toLowerCase());
  let offered = false;

  film.addEventListener("input", () => {
    const last = lookUp(film.value);
    // A title may pass for a known one while it is being typed, and must not keep that one's details.
    if (!last && !offered) return;
    offered = Boolean(last);
    for (const field of fields) if (!typed.has(field)) field.value = last?.dataset[field.name] ?? "";
  });
}
