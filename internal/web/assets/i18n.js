// Words messages in the page's language. An id is the English, and the layout loads the wordings for any other language.

/** @typedef {string | Partial<Record<Intl.LDMLPluralRule, string>>} Wording */

const page = document.documentElement;
const wordings = /** @type {{ usherMessages?: Record<string, Wording> }} */ (globalThis).usherMessages ?? {};
const rules = new Intl.PluralRules(page.lang);

/**
 * @param {string} id
 * @param {...(string | number)} args
 */
export function t(id, ...args) {
  return plural(1, id, id, ...args);
}

/**
 * @param {number} n
 * @param {string} one
 * @param {string} other
 * @param {...(string | number)} args
 */
export function plural(n, one, other, ...args) {
  const wording = wordings[other];
  const translated = typeof wording === "object" ? (wording[rules.select(n)] ?? wording.other) : wording;
  return fill(translated ?? (n === 1 ? one : other).split("|")[0], args);
}

/**
 * Lets a name or an amount keep its own direction on a page that runs from right to left.
 * @param {string} text
 */
export function isolate(text) {
  return page.dir === "rtl" ? `\u2068${text}\u2069` : text;
}

/**
 * Fills in %s and %d, or %[2]s for an argument out of its order.
 * @param {string} wording
 * @param {(string | number)[]} args
 */
function fill(wording, args) {
  let position = 0;
  return wording.replace(/%(?:\[(\d+)\])?([sd%])/g, (_, index, verb) => {
    if (verb === "%") return "%";
    position = index ? Number(index) : position + 1;
    const arg = String(args[position - 1]);
    return verb === "s" ? isolate(arg) : arg;
  });
}
