// Makes the set-up's forms quicker: lists grow as they are filled in, and time zones and currencies are suggested.

/**
 * Adds an empty row beneath the last, whose names differ only in the row's number.
 * @param {Element} last
 */
function grow(last) {
  const row = /** @type {Element} */ (last.cloneNode(true));
  for (const element of row.querySelectorAll("[name], [for]")) {
    for (const attribute of ["name", "id", "for"]) {
      const value = element.getAttribute(attribute);
      if (value) element.setAttribute(attribute, value.replace(/\.(\d+)\./, (_, number) => `.${Number(number) + 1}.`));
    }
    if (element instanceof HTMLInputElement) Object.assign(element, element.type === "checkbox" ? { checked: false } : { value: "" });
  }
  last.after(row);
}

for (const list of document.querySelectorAll(".entries")) {
  list.addEventListener("input", ({ target }) => {
    const last = [...list.querySelectorAll(".entry")].at(-1);
    if (target instanceof Node && last?.contains(target)) grow(last);
  });
}

/**
 * @param {string} id
 * @param {() => HTMLOptionElement[]} options
 */
function suggest(id, options) {
  const input = document.getElementById(id);
  if (!(input instanceof HTMLInputElement)) return;
  const list = Object.assign(document.createElement("datalist"), { id: `${id}-suggestions` });
  list.append(...options());
  input.after(list);
  input.setAttribute("list", list.id);
  return input;
}

const zone = suggest("timezone", () => Intl.supportedValuesOf("timeZone").map((name) => new Option("", name)));
if (zone) zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;

suggest("currency", () => {
  const names = new Intl.DisplayNames(document.documentElement.lang, { type: "currency" });
  // The names of withdrawn currencies have their years in them.
  return Intl.supportedValuesOf("currency").map((code) => new Option(names.of(code), code)).filter(({ text }) => !/\d/.test(text));
});
