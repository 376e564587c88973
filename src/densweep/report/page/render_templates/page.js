// Small comforts. The page reads well without them.
"use strict";

for (const button of document.querySelectorAll(".copy")) {
  const command = document.getElementById(button.dataset.copies);
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(command);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

for (const picture of document.querySelectorAll("section .picture")) {
  picture.classList.add("zoomable");
  picture.addEventListener("click", () => picture.classList.toggle("zoomed"));
}

addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  for (const details of closed) details.open = true;
  const close = () => closed.forEach((details) => (details.open = false));
  addEventListener("afterprint", close, { once: true });
});
