// Works a refund out again whenever its terms change, so that what is agreed to is never for other tickets than those ticked.

import { find } from "./dom.js";

const terms = find("#terms", HTMLFormElement);
terms.addEventListener("input", () => document.querySelector("#agreed")?.remove());
terms.addEventListener("change", () => terms.requestSubmit());
