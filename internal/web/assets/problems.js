// Scrolls to what is wrong with a form, which on a phone is often beyond the screen.

const FIELD_ERRORS = "main .error:not(:empty, [role=status])";
const ALERTS = "main [role=alert]:not(:empty)";

/** What the page said at the last check. A message that is only drawn again moves nothing. */
let said = /** @type {(string | null)[]} */ ([]);

function reveal() {
  const problems = [...document.querySelectorAll(FIELD_ERRORS), ...document.querySelectorAll(ALERTS)];
  const problem = problems.find((one) => !said.includes(one.textContent));
  said = problems.map((one) => one.textContent);
  if (!problem) return;
  const { top, bottom } = problem.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) problem.scrollIntoView({ block: bottom - top < innerHeight ? "center" : "start" });
}

addEventListener("load", () => {
  reveal();
  new MutationObserver(reveal).observe(document.body, { childList: true, subtree: true });
});
