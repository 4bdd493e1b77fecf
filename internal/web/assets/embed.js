// Usher's widget: it puts what is on where its script tag stands, and takes its options from that tag's data attributes.
// It is a classic script that runs once for each tag, so the block keeps its names to itself.
"use strict";
{
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const selection = new URLSearchParams();
  for (const name of ["city", "cinema", "film", "kind", "posters"]) {
    const value = script.dataset[name];
    if (value) selection.set(name, value);
  }

  /** The server fills these in, by language. */
  const wordings = /** @type {Record<string, Record<string, string>>} */ ({ /* wordings */ });
  /** A page that is left open is brought up to date when its visitor returns after this long. */
  const staleAfter = 60_000;
  /** It stands in for the widget until that has something to show. */
  const plainLink = script.previousElementSibling?.matches("[data-usher-link]") ? script.previousElementSibling : null;
  const host = document.createElement("usher-widget");
  const root = host.attachShadow({ mode: "open" });
  /** That of the tag's data-lang, or else of the page around the widget. */
  let lang = "";
  /** What the visitor has chosen: a city and a day. */
  let choice = /** @type {Record<string, string>} */ ({});
  let request = /** @type {XMLHttpRequest | undefined} */ (undefined);
  let loadedAt = 0;

  /** Unlike fetch, a request for a document needs no parser that a site's Trusted Types would forbid. It sends other origins no cookie. */
  function load() {
    request?.abort();
    const sent = (request = new XMLHttpRequest());
    sent.open("GET", new URL(`/embed?${selection}&${new URLSearchParams({ ...choice, lang })}`, script.src));
    sent.responseType = "document";
    sent.timeout = 15_000;
    sent.onload = sent.onerror = sent.ontimeout = () => {
      const widget = sent.responseXML?.querySelector(".widget");
      if (widget instanceof HTMLElement) show(widget);
      else showFailure();
    };
    sent.send();
    loadedAt = Date.now();
  }

  /** @param {HTMLElement} widget */
  function show(widget) {
    for (const link of widget.querySelectorAll("a")) leadTo(link, link.href);
    for (const image of widget.querySelectorAll("img")) {
      image.crossOrigin = "anonymous"; // for no cookie
      image.onerror = () => image.remove();
      image.src = new URL(image.dataset.src ?? "", script.src).href;
    }
    // Sheets that a script constructs need nothing of the site's style-src.
    const styles = new CSSStyleSheet();
    styles.replaceSync(widget.dataset.styles ?? "");
    root.adoptedStyleSheets = [styles];
    borrowStyles();

    const focused = root.activeElement;
    const scrolled = root.querySelector(".days")?.scrollLeft ?? 0;
    replaceContent(widget);
    root.querySelector(".days")?.scrollTo(scrolled, 0);
    const successor = root.querySelector(focused?.matches("select") ? "select" : "[aria-pressed=true]");
    if (focused?.matches("select, button") && successor instanceof HTMLElement) successor.focus();
  }

  function showFailure() {
    const words = wordings[lang] ?? wordings[lang.split("-")[0]] ?? wordings[""];
    const message = create("p", words.failure);
    message.dir = "auto";
    message.setAttribute("role", "status");
    const link = create("a", words.shop);
    leadTo(link, `/whats-on?${selection}`);
    link.style.color = "inherit";
    const retry = create("button", words.retry);
    retry.style.font = "inherit";
    retry.onclick = load;
    replaceContent(message, create("p", retry, " ", link));
  }

  /**
   * Site builders put pasted code in a frame, in which the shop refuses to open.
   * @param {HTMLAnchorElement} link
   * @param {string} address
   */
  function leadTo(link, address) {
    link.href = new URL(address, script.src).href;
    if (window.top !== window) link.target = "_blank";
  }

  /** @param {Node[]} nodes */
  function replaceContent(...nodes) {
    root.replaceChildren(...nodes);
    plainLink?.remove();
  }

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {(Node | string)[]} children
   */
  function create(tag, ...children) {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  }

  /** The text's font and colour are inherited. Those of the site's links and headings must be looked up. */
  function borrowStyles() {
    const link = Object.assign(create("a"), { href: "#" });
    const heading = create("h3");
    host.before(link, heading);
    host.style.setProperty("--usher-link", getComputedStyle(link).color);
    host.style.setProperty("--usher-heading", getComputedStyle(heading).fontFamily);
    link.remove();
    heading.remove();
  }

  function start() {
    const target = script.dataset.target ? document.querySelector(script.dataset.target) : null;
    if (target) target.append(host);
    else if (document.body.contains(script)) script.after(host);
    else document.body.append(host);
    lang = (script.dataset.lang || host.closest("[lang]")?.getAttribute("lang") || "").toLowerCase();
    load();
  }

  root.addEventListener("click", ({ target }) => {
    const day = target instanceof Element && target.closest("[data-date]");
    if (!(day instanceof HTMLElement)) return;
    choice = { ...choice, date: day.dataset.date ?? "", from: day.dataset.from ?? "" };
    load();
  });

  root.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLSelectElement)) return;
    choice = { in: target.value };
    load();
  });

  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && host.isConnected && Date.now() - loadedAt > staleAfter) load();
  });

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
}
