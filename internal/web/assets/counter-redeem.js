// Has Enter press the button beside a gift card's field, since a scanner ends a code with it.

document.addEventListener("keydown", (event) => {
  const button = event.target instanceof HTMLInputElement && event.target.closest(".redeem")?.querySelector("button");
  if (event.key !== "Enter" || !button) return;
  event.preventDefault();
  button.click();
});
