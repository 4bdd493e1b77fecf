// Prints the tickets as soon as their page is there.

import { find } from "./dom.js";

find("#print", HTMLButtonElement).addEventListener("click", () => print());
addEventListener("load", () => print());
