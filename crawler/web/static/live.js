// What the live pages do beyond their forms, all of which work without it.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

// An element with `data-from` takes the content of its twin on that page: once, or every `data-every`
// seconds, until it holds what `data-until` selects.

async function follow(element) {
  const { from, every, until } = element.dataset;
  do {
    if (every) await new Promise((resolve) => setTimeout(resolve, every * 1000));
    // Not for a tab that nobody sees, and not while a keyboard user is among its links.
    if (every && (document.hidden || element.querySelector("a:focus"))) continue;
    const twin = (await fetch(from).then(parsed).catch(() => null))?.getElementById(element.id);
    if (twin && twin.innerHTML !== element.innerHTML) element.replaceChildren(...twin.childNodes);
  } while (every && element.isConnected && !(until && element.querySelector(until)));
}

// A form with `data-stay` renews the page in place, and the card that takes its card's place gets the keys.

let isSending = false;

async function send(form, button) {
  const place = all("[data-card]").indexOf(form.closest("[data-card]"));
  const body = new URLSearchParams(new FormData(form, button));
  const response = await fetch(form.action, { method: "POST", body });
  const page = await parsed(response);
  const { scrollX, scrollY } = window;
  for (const part of ["header.masthead", "main", "footer"]) {
    document.querySelector(part).replaceWith(page.querySelector(part));
  }
  if (response.redirected) history.replaceState(null, "", response.url);
  document.title = page.title;
  window.scrollTo(scrollX, scrollY);
  const cards = all("[data-card]");
  cards[Math.min(Math.max(place, 0), cards.length - 1)]?.focus({ preventScroll: true });
  all("[data-from]").forEach(follow);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!("stay" in form.dataset)) return;
  event.preventDefault();
  if (isSending) return; // a second press would answer a question that nobody has seen
  isSending = true;
  try {
    await send(form, event.submitter);
  } catch {
    alert("webgrove does not answer, so this may not have been saved. Is it still running?");
  } finally {
    isSending = false;
  }
});

// The keys of review.

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const cards = all("[data-card]");
  const card = target.closest("[data-card]") ?? cards[0];
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (target.matches("input:not([type=checkbox]), select, textarea")) {
    if (key === "Escape") target.closest("[data-card]")?.focus();
    if (key === "Enter" && target.name === "words") {
      event.preventDefault();
      target.closest("fieldset").querySelector("button").click();
    }
    if (key === "Enter" && target.matches("[data-card] select")) target.form.requestSubmit();
    return;
  }
  const step = { j: 1, k: -1 }[key];
  const selector = `[data-key="${CSS.escape(key.toLowerCase())}"]`;
  const control = card?.querySelector(selector) ?? document.querySelector(`.messages ${selector}`);
  if (step && card) (cards[cards.indexOf(card) + step] ?? card).focus();
  else if (control?.matches("button")) control.click();
  else if (control) control.focus();
  else return;
  event.preventDefault();
});

// Ticking all entries, closing a message, and another row for the form that starts a crawl.

document.addEventListener("click", ({ target }) => {
  if (target.dataset.all) all(`input[name=${target.dataset.all}]`).forEach((box) => (box.checked = target.checked));
  if ("close" in target.dataset) target.parentElement.remove();
  if (target.dataset.copy) {
    const rows = document.getElementById(target.dataset.copy);
    const fields = all("input, textarea", rows.appendChild(rows.lastElementChild.cloneNode(true)));
    fields.forEach((field) => (field.value = ""));
    fields[0].focus();
  }
});

all("[data-from]").forEach(follow);
