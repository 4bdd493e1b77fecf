// The door: sends each code in turn, whether it was typed, read by a hand scanner or seen by the camera.

import { startCamera } from "./door-camera.js";
import { fetchPage, find } from "./dom.js";
import { t } from "./i18n.js";

const TRIES = 3;

const form = find("#scan", HTMLFormElement);
const field = find("#code", HTMLInputElement);
const show = find("#show", HTMLSelectElement);
const verdict = find("#verdict", HTMLElement);

/** @param {string} heading @param {string} text */
function say(heading, text, look = "") {
  const card = Object.assign(document.createElement("div"), { className: `verdict ${look}` });
  card.append(Object.assign(document.createElement("h2"), { textContent: heading }), Object.assign(document.createElement("p"), { textContent: text }));
  verdict.replaceChildren(card);
}

/**
 * A code keeps its key until it is answered. If it was admitted and the answer lost, scanning it again is then no error.
 * @type {Map<string, string>}
 */
const keys = new Map();

/** @param {string} code */
async function send(code) {
  const key = keys.get(code) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  keys.set(code, key);
  say(t("Checking…"), "");
  for (let tried = 0; tried < TRIES; tried++) {
    const page = await fetchPage(form.action, { method: "POST", body: new URLSearchParams({ code, key, show: show.value }) }).catch(() => null);
    if (!page) continue;
    const answer = page.querySelector("#verdict");
    if (!answer) return location.reload(); // the session has ended
    keys.delete(code);
    verdict.replaceChildren(...answer.childNodes);
    return void navigator.vibrate?.(verdict.querySelector(".yes") ? 60 : [200, 80, 200]);
  }
  say(t("No answer"), t("Check the connection, and scan this ticket again."), "no");
}

let turn = Promise.resolve();

/** @param {string} code */
const scan = (code) => (turn = turn.then(() => send(code)));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  scan(field.value);
  field.value = "";
});

show.addEventListener("change", () => {
  history.replaceState(null, "", `${form.action}?${new URLSearchParams({ show: show.value })}`);
  field.focus();
});

// A hand scanner types, in any alphabet, wherever the focus has strayed to. Only a party's size is typed by hand.
document.addEventListener("keydown", (event) => {
  if (event.target instanceof HTMLInputElement && event.target.name === "guests") return;
  if (/^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) field.focus();
});

const button = find("#camera", HTMLButtonElement);
let stopCamera = /** @type {(() => void) | null} */ (null);

button.addEventListener("click", async () => {
  button.disabled = true;
  if (stopCamera) {
    stopCamera();
    stopCamera = null;
  } else {
    stopCamera = await startCamera(find("#view", HTMLVideoElement), scan).catch(() => null);
    const advice = isSecureContext ? t("Allow this page to use the camera, or type the codes.") : t("A camera only works on an https:// address.");
    if (!stopCamera) say(t("No camera"), advice);
  }
  button.disabled = false;
  button.ariaPressed = String(stopCamera !== null);
});
