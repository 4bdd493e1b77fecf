// Small comforts for the listings, which work without them.

document.querySelector(".days [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

const openMenu = () => document.querySelector(".filters details[open]");

document.addEventListener("click", (event) => {
  const menu = openMenu();
  if (menu && !event.composedPath().includes(menu)) menu.removeAttribute("open");
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  openMenu()?.querySelector("summary")?.focus();
  openMenu()?.removeAttribute("open");
});
