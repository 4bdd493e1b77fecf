// Makes a map one tab stop, within which the arrow keys go to the nearest free seat.

/** @type {Record<string, [number, number] | undefined>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** Straying from the direction costs more than going far, most of all when it means leaving a row. */
const STRAY = { sideways: 30, upright: 2 };

/**
 * @param {HTMLElement} map
 * @param {HTMLInputElement[]} seats
 * @returns {(taken: HTMLInputElement[]) => void} To call before seats are disabled, which would drop the focus.
 */
export function enableKeys(map, seats) {
  let stop = seats.find((seat) => seat.checked) ?? seats.find((seat) => !seat.disabled) ?? seats[0];
  for (const seat of seats) seat.tabIndex = seat === stop ? 0 : -1;

  /** @param {HTMLInputElement} seat */
  function setStop(seat) {
    stop.tabIndex = -1;
    stop = seat;
    stop.tabIndex = 0;
  }

  /** @param {(dx: number, dy: number, seat: HTMLInputElement) => number} cost */
  function cheapest(cost) {
    let best;
    let least = Infinity;
    for (const seat of seats) {
      if (seat.disabled || seat === stop) continue;
      const price = cost(seat.offsetLeft - stop.offsetLeft, seat.offsetTop - stop.offsetTop, seat);
      if (price < least) [best, least] = [seat, price];
    }
    return best;
  }

  /** @param {string} key */
  function destination(key) {
    const direction = DIRECTIONS[key];
    if (!direction) {
      const row = seats.filter((seat) => seat.parentNode === stop.parentNode && !seat.disabled);
      return row.at(key === "Home" ? 0 : -1);
    }
    const [x, y] = direction;
    return cheapest((dx, dy) => {
      const ahead = dx * x + dy * y;
      const aside = Math.abs(dx * y + dy * x);
      return ahead > stop.offsetWidth / 3 ? ahead + aside * (x ? STRAY.sideways : STRAY.upright) : Infinity;
    });
  }

  map.addEventListener("focusin", ({ target }) => target instanceof HTMLInputElement && setStop(target));
  map.addEventListener("keydown", (event) => {
    const moves = event.key in DIRECTIONS || event.key === "Home" || event.key === "End";
    if (event.target !== stop || !moves || event.altKey || event.metaKey) return;
    event.preventDefault();
    destination(event.key)?.focus();
  });

  return (taken) => {
    if (!stop.disabled && !taken.includes(stop)) return;
    const next = cheapest((dx, dy, seat) => (taken.includes(seat) ? Infinity : Math.hypot(dx, dy)));
    if (next && document.activeElement === stop) next.focus({ preventScroll: true });
    if (next) setStop(next);
  };
}
