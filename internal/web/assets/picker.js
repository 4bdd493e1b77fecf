// The seat page: sums up what is picked, and asks the server what to do about a seat that goes.

import { countDown } from "./countdown.js";
import { fetchPage, find } from "./dom.js";
import { isolate, plural, t } from "./i18n.js";
import { connectSeatMap, pick } from "./seatmap.js";

/** @param {HTMLFormElement} form */
function start(form) {
  const news = find("#news", HTMLElement);
  const { locale, currency, digits } = form.dataset;
  const most = Number(form.dataset.most);
  const money = new Intl.NumberFormat(locale || "en", { style: "currency", currency, minimumFractionDigits: Number(digits) });
  const seats = connectSeatMap(find(".seatmap", HTMLElement), { onLost, onRevised: () => location.replace(picking(picked())) });
  const picked = () => seats.filter((seat) => seat.checked);

  // The buyer's own request shows up on the stream before its answer does.
  let leaving = false;
  document.addEventListener("submit", () => (leaving = true));
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  /** @param {HTMLInputElement[]} wanted */
  function picking(wanted) {
    return withWish(`${form.action}?${new URLSearchParams(wanted.map((seat) => ["seat", seat.value]))}`);
  }

  function sumUp() {
    const chosen = picked();
    const total = chosen.reduce((sum, seat) => sum + Number(seat.dataset.price), 0) / 10 ** Number(digits);
    const price = total > 0 && "taxAdded" in form.dataset ? t("%s + tax", money.format(total)) : money.format(total);
    find("#picked b", HTMLElement).textContent = list(chosen) || t("Pick your seats");
    find("#picked span", HTMLElement).textContent = chosen.length > 0
      ? `${plural(chosen.length, "%d seat", "%d seats", chosen.length)} · ${isolate(price)}`
      : form.dataset.hint ?? plural(most, "Up to %d seat", "Up to %d seats", most);
  }

  /** @param {string} text */
  function tell(text) {
    news.replaceChildren(Object.assign(document.createElement("p"), { className: "notice bad", textContent: text }));
  }

  /** Seats that have gone since the buyer last picked one. */
  let gone = /** @type {HTMLInputElement[]} */ ([]);

  /** @param {HTMLInputElement[]} lost */
  async function onLost(lost) {
    if (leaving) return void lost.forEach(restore);
    const asked = (gone = [...gone, ...lost]);
    sumUp();
    const page = await fetchPage(picking([...picked(), ...asked])).catch(() => null);
    const fresh = page?.querySelector("#news");
    if (!page || !fresh) return tell(t("Sorry, %s can no longer be booked.", list(lost)));
    // It may have been the buyer who held them, in another tab.
    lost.filter((seat) => page.getElementById(seat.id)?.hasAttribute("data-own")).forEach(restore);
    if (asked === gone) news.replaceChildren(...fresh.childNodes);
    sumUp();
  }

  /** @param {HTMLInputElement} seat */
  function restore(seat) {
    Object.assign(seat, { disabled: false, checked: true }).dataset.own = "";
  }

  function changed() {
    gone = [];
    news.replaceChildren();
    sumUp();
  }

  form.addEventListener("change", ({ target }) => {
    if (picked().length <= most || !(target instanceof HTMLInputElement) || !target.checked) return changed();
    pick(target, false);
    tell(plural(most, "A booking can have up to %d seat.", "A booking can have up to %d seats.", most));
  });

  news.addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLAnchorElement) || event.target.id !== "instead") return;
    event.preventDefault();
    const wanted = new URL(event.target.href).searchParams.getAll("seat");
    const offered = seats.filter((seat) => wanted.includes(seat.value));
    for (const seat of seats) seat.checked = offered.includes(seat) && !seat.disabled;
    changed();
    const missed = offered.filter((seat) => seat.disabled);
    if (missed.length > 0) onLost(missed);
    offered[0]?.scrollIntoView({ block: "nearest", inline: "center" });
    find(".tray button", HTMLElement).focus({ preventScroll: true });
  });

  document.querySelector("[name=wheelchair]")?.addEventListener("change", () => {
    for (const link of document.querySelectorAll("a")) if ("wish" in link.dataset) link.href = withWish(link.href);
  });

  sumUp();
  // On a phone, news makes the tray tall enough to hide the seats that it is about.
  picked()[0]?.scrollIntoView({ block: news.hasChildNodes() ? "center" : "nearest", inline: "center" });
}

/**
 * Makes an address say whether the box for a wheelchair space is ticked.
 * @param {string} address
 */
function withWish(address) {
  const url = new URL(address);
  if (document.querySelector("[name=wheelchair]:checked")) url.searchParams.set("wheelchair", "on");
  else url.searchParams.delete("wheelchair");
  return url.href;
}

/** @param {HTMLInputElement[]} seats */
const list = (seats) => seats.map((seat) => seat.value).join(t(", |between the items of a list"));

const form = document.querySelector("#picker");
if (form instanceof HTMLFormElement) start(form);
countDown((countdown) => (countdown.textContent = t("These seats are no longer held.")));
