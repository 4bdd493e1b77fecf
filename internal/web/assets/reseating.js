// Lights up a party on both maps and in the list, and keeps a preview from being applied once its form has been changed.

import { t } from "./i18n.js";

/** @param {Event} event */
function light({ target }) {
  const party = target instanceof Element && target.closest("[data-party]")?.getAttribute("data-party");
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  if (party) for (const part of document.querySelectorAll(`[data-party="${party}"]`)) part.classList.add("lit");
}
document.addEventListener("pointerover", light);
document.addEventListener("focusin", light);

document.querySelector("#aim")?.addEventListener("input", () => {
  const apply = document.querySelector("#apply button");
  if (apply) Object.assign(apply, { disabled: true, textContent: t("Preview your change first") });
});
addEventListener("pageshow", (event) => event.persisted && location.reload());
