// Every view works without script. This part makes one press count once, and follows the game.
"use strict";

// The second half of a double click lands on the next page, where the button is already another.
const DOUBLE_CLICK_MS = 600;
// And if that page was slow to come, an impatient second press may land on it before it is seen.
const GLANCE_MS = 250;
let busy = false;
let typed = false;

function hold(held) {
  busy = held;
  document.documentElement.classList.toggle("sending", held);
}

const pressed = sessionStorage.getItem("pressed");
sessionStorage.removeItem("pressed");
if (pressed) {
  hold(true);
  setTimeout(() => typed || hold(false), Math.max(GLANCE_MS, Number(pressed) + DOUBLE_CLICK_MS - Date.now()));
}

// Whoever has typed on this page has seen it, and is in no double click.
document.addEventListener("input", () => {
  if (!typed) hold(false);
  typed = true;
}, true);

// Where the system itself says that a click is the second of two, no clock is needed.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button:not([type=button])")?.form?.method === "post") event.preventDefault();
});

document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (busy) return event.preventDefault();
  typed = true;
  hold(true);
  if (!("atOnce" in event.target.dataset)) sessionStorage.setItem("pressed", Date.now());
});

addEventListener("pageshow", (event) => event.persisted && location.reload());

// A tick is recorded as it is made.
document.addEventListener("change", (event) => {
  const form = event.target.form;
  if (!form || !("atOnce" in form.dataset)) return;
  sessionStorage.setItem("focus", event.target.id);
  form.requestSubmit();
});

document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  if (way && !event.altKey && !event.target.matches("input, select, textarea")) {
    document.querySelector(`a[rel=${way}]`)?.click();
  }
});

// The table follows the game. It is swapped in place, so that no key is lost to a reload.
async function follow() {
  const pulse = document.querySelector("[data-pulse]").dataset.pulse;
  const moved = (await (await fetchOk("pulse")).text()) !== pulse;
  if (!moved) return;
  const fresh = new DOMParser().parseFromString(await (await fetchOk("./")).text(), "text/html");
  if (busy || document.querySelector(":popover-open")) return;
  const { id, dataset, selectionStart, selectionEnd } = document.activeElement;
  document.title = fresh.title;
  document.body.replaceWith(fresh.body);
  dispatchEvent(new CustomEvent("shown", { detail: { id, slot: dataset.slot, selectionStart, selectionEnd } }));
}

async function fetchOk(address) {
  const response = await fetch(address, { signal: AbortSignal.timeout(8000) });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

async function keepFollowing() {
  const answered = await follow().then(() => true, () => false);
  document.getElementById("out-of-touch").hidden = answered;
  setTimeout(keepFollowing, 1000);
}

// "shown" comes with each new body. Its detail says where the cursor was, if it was anywhere.
addEventListener("DOMContentLoaded", () => {
  dispatchEvent(new CustomEvent("shown"));
  if (document.querySelector("[data-pulse]")) setTimeout(keepFollowing, 1000);
});

addEventListener("shown", () => {
  for (const part of document.querySelectorAll("[data-needs-script]")) part.hidden = false;
});
