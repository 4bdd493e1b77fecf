// For a page with several forms: sending one loads the page anew, and this carries over what was typed in the others.
// The drafts can hold keys, so they are kept only in this tab, and only until the next page has them.

const STORED = "usher-drafts";

/** @typedef {{ sent: string, values: Record<string, string> }} Drafts The values go by the fields' ids. */

/** @param {Element | null} element */
const isField = (element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

function restore() {
  /** @type {Drafts | null} */
  const drafts = JSON.parse(sessionStorage.getItem(STORED) ?? "null");
  sessionStorage.removeItem(STORED);
  const refused = document.querySelector("main [role=alert]");
  for (const [id, value] of Object.entries(drafts?.values ?? {})) {
    const field = document.getElementById(id);
    if (!isField(field) || (field.form?.action === drafts?.sent && !refused)) continue;
    field.value = value;
    field.closest("details")?.setAttribute("open", "");
  }
}

/** @param {SubmitEvent} event */
function keep({ target }) {
  const edited = [...document.querySelectorAll("main [id]")].filter(isField).filter((field) => field.value !== field.defaultValue);
  /** @type {Drafts} */
  const drafts = {
    sent: target instanceof HTMLFormElement ? target.action : "",
    values: Object.fromEntries(edited.map((field) => [field.id, field.value])),
  };
  sessionStorage.setItem(STORED, JSON.stringify(drafts));
}

restore();
document.querySelector("main")?.addEventListener("submit", keep);
