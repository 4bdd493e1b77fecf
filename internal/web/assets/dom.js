/**
 * Finds an element that the page is known to have.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * Fetches a page, so that parts of it can replace those of this one.
 * @param {string} address
 * @param {RequestInit} [options]
 */
export async function fetchPage(address, options) {
  const response = await fetch(address, { ...options, signal: AbortSignal.timeout(15_000) });
  if (response.status === 429 || response.status >= 500) throw new Error(`the server answered ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
