// Replaces each element that has `data-from` with its twin on that page: once, or every `data-every` seconds.
"use strict";

async function update(element) {
  const response = await fetch(element.dataset.from);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const twin = page.getElementById(element.id);
  if (twin && twin.innerHTML !== element.innerHTML) element.replaceChildren(...twin.childNodes);
}

for (const element of document.querySelectorAll("[data-from]")) {
  // Not under a keyboard user's hands, and not for a tab that nobody sees.
  const isFree = () => !document.hidden && !element.contains(document.activeElement);
  const seconds = Number(element.dataset.every);
  if (seconds) setInterval(() => isFree() && update(element).catch(() => {}), seconds * 1000);
  else update(element);
}
