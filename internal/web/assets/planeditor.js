// The office's editor for a seat plan. The server makes each edit, numbers the seats and draws them, so that
// the browser knows nothing of plans: it sends what is typed or pointed at, and keeps the versions for undoing.

import { fetchPage, find } from "./dom.js";
import { plural, t } from "./i18n.js";
import { Canvas } from "./plancanvas.js";

const PAUSE = 250;
const NO_ANSWER = t("The server gave no answer, so the drawing may be out of date. Your plan is still here.");

const form = find(".editor", HTMLFormElement);
const fill = find("[value=fill]", HTMLButtonElement, form);
const text = form.querySelector("textarea");
const drawing = find("#drawing", HTMLElement);
const news = find("#edit-news", HTMLElement);
const canvas = new Canvas(find(".canvas", HTMLElement), (count) => {
  find("#selected", HTMLElement).textContent = count > 0 ? plural(count, "%d selected", "%d selected", count) : "";
});

/**
 * The field that carries the plan: its text, or the seats of an uploaded one.
 * @param {ParentNode} page
 */
function planField(page) {
  return page.querySelector("textarea") ?? find("[name=seats]", HTMLInputElement, page);
}

const versions = { now: planField(form).value, undo: /** @type {string[]} */ ([]), redo: /** @type {string[]} */ ([]) };

/** Makes what the form has the latest version. */
function remember() {
  const { value } = planField(form);
  if (value === versions.now) return;
  versions.undo.push(versions.now);
  Object.assign(versions, { now: value, redo: [] });
}

/**
 * @param {"undo" | "redo"} from
 * @param {"undo" | "redo"} to
 */
async function travel(from, to) {
  remember();
  const version = versions[from].pop();
  if (version === undefined) return void (news.textContent = from === "undo" ? t("There is nothing to undo.") : t("There is nothing to redo."));
  versions[to].push(versions.now);
  planField(form).value = versions.now = version;
  canvas.selectNone();
  await draw();
}

/** Each request builds on the answer to the one before. */
let queue = Promise.resolve();
let waiting = 0;

/** @param {() => Promise<void>} step */
function inTurn(step) {
  form.ariaBusy = String(++waiting > 0);
  queue = queue.then(step).catch(reportError).then(() => void (form.ariaBusy = String(--waiting > 0)));
}

/**
 * Has the server draw the form's plan, after an edit if one is given.
 * @param {Record<string, string>} [edit]
 */
async function draw(edit) {
  remember();
  const body = new FormData(form);
  body.delete("file");
  for (const [name, value] of Object.entries(edit ?? {})) body.set(name, value);
  const answer = await fetchPage(fill.formAction, { method: "POST", body }).catch(() => null);
  if (planField(form).value !== versions.now) return; // more has been typed, and will be drawn
  const page = answer?.getElementById("drawing") ? answer : null;
  const fault = page ? (page.getElementById("fault")?.textContent ?? "") : NO_ANSWER;
  find("#fault", HTMLElement).textContent = fault;
  drawing.classList.toggle("stale", fault !== "");
  text?.setAttribute("aria-invalid", String(fault !== ""));
  news.textContent = page ? find("#edit-news", HTMLElement, page).textContent : NO_ANSWER;
  if (!page || fault) return;
  if (edit) planField(form).value = planField(page).value;
  remember();
  canvas.replace(find("#cells", HTMLElement, page));
  find("#sketch", HTMLElement).replaceChildren(...find("#sketch", HTMLElement, page).childNodes);
  replaceIfOthers("#palette", page);
  replaceIfOthers("#unpriced", page);
}

/**
 * Replaces some controls only when others are wanted, as one of them may be in use.
 * @param {string} selector
 * @param {Document} page
 */
function replaceIfOthers(selector, page) {
  const [shown, wanted] = [find(selector, HTMLElement), find(selector, HTMLElement, page)];
  /** @param {Element} part */
  const controls = (part) => [...part.querySelectorAll("input, button")].map((one) => one.getAttribute("name") ?? one.outerHTML).join();
  if (controls(shown) !== controls(wanted)) shown.replaceChildren(...wanted.childNodes);
}

/** @type {Record<string, (() => void) | undefined>} */
const OWN_TOOLS = {
  undo: () => inTurn(() => travel("undo", "redo")),
  redo: () => inTurn(() => travel("redo", "undo")),
  all: () => canvas.selectAll(),
  none: () => canvas.selectNone(),
};

/** @param {HTMLElement} tool */
function use({ dataset }) {
  const name = dataset.edit ?? "";
  const own = OWN_TOOLS[name];
  if (own) return own();
  // The fields are read now, since they may hold something else by the time that it is this edit's turn.
  const fields = [...new FormData(form)].filter(([field]) => field.startsWith("edit.")).map(([field, value]) => [field, String(value)]);
  const edit = { ...Object.fromEntries(fields), edit: name, "edit.places": canvas.take().join(" ") };
  if (dataset.class) edit["edit.class"] = dataset.class;
  if (name.startsWith("remove")) canvas.selectNone();
  inTurn(() => draw(edit));
}

form.addEventListener("click", ({ target }) => {
  const tool = target instanceof Element && target.closest("[data-edit]");
  if (tool instanceof HTMLElement) use(tool);
});

/**
 * @param {KeyboardEvent} event
 * @returns {Element | null | undefined}
 */
function toolFor({ key, target, ctrlKey, metaKey, shiftKey, altKey }) {
  if (!(target instanceof HTMLElement) || altKey) return null;
  // Enter would otherwise press the form's first button, which saves.
  if (key === "Enter" && target.matches("input")) return target.closest("fieldset")?.querySelector("[data-default]");
  const control = ctrlKey || metaKey;
  if (!target.closest(control ? "#cells, [data-edit]" : "#cells")) return null;
  const name = `${control ? "control+" : ""}${control && shiftKey ? "shift+" : ""}${key.toLowerCase()}`;
  const classes = form.querySelectorAll("#palette button");
  if (/^[1-9]$/.test(name)) return classes[Number(name) - 1];
  return [...form.querySelectorAll("[data-keys]")].find((tool) => tool.getAttribute("data-keys")?.split(" ").includes(name));
}

form.addEventListener("keydown", (event) => {
  const tool = toolFor(event);
  if (tool || (event.key === "Enter" && event.target instanceof Element && event.target.closest("#cells"))) event.preventDefault();
  if (tool instanceof HTMLElement) tool.click();
});

let timer = 0;
text?.addEventListener("input", () => {
  clearTimeout(timer);
  timer = window.setTimeout(() => inTurn(draw), PAUSE);
});

let leaving = false;
const opened = versions.now;
addEventListener("beforeunload", (event) => !leaving && planField(form).value !== opened && event.preventDefault());

// Saving waits for the edits that are on their way.
form.addEventListener("submit", (event) => {
  leaving = waiting === 0;
  if (leaving) return;
  event.preventDefault();
  queue.then(() => setTimeout(() => form.requestSubmit(event.submitter)));
});

find("#file", HTMLInputElement).addEventListener("change", () => form.requestSubmit(find("[value=upload]", HTMLButtonElement)));
