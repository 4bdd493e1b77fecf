// Copies a member's link, and keeps "every cinema" apart from the single ones.

const copy = document.getElementById("copy");
// Browsers have a clipboard only over HTTPS.
if (copy && navigator.clipboard) {
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById("link")?.textContent ?? "");
    copy.textContent = "Copied";
  });
}

const boxes = [...document.querySelectorAll("input")].filter((input) => input.name === "cinema" || input.name === "reach");
for (const box of boxes) {
  box.addEventListener("change", () => {
    for (const other of boxes) {
      if (other.name !== box.name) other.checked = false;
    }
  });
}
