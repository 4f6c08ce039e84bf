// Every view works without script. This part makes one press count once, and follows the game.
"use strict";

// The second half of a double click lands on the next page, where the button is already another.
const DOUBLE_CLICK_MS = 600;
let busy = false;
let typed = false;

function hold(held) {
  busy = held;
  document.documentElement.classList.toggle("sending", held);
}

const sinceLastPress = Date.now() - Number(sessionStorage.getItem("pressed"));
if (sinceLastPress < DOUBLE_CLICK_MS) {
  hold(true);
  setTimeout(() => typed || hold(false), DOUBLE_CLICK_MS - sinceLastPress);
}

// Whoever has typed on this page has seen it, and is in no double click.
document.addEventListener("input", () => {
  if (!typed) hold(false);
  typed = true;
}, true);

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

// The table follows the command line. Faces typed so far come through a reload.
async function follow(table) {
  const response = await fetch("pulse").catch(() => null);
  document.getElementById("out-of-touch").hidden = Boolean(response?.ok);
  const moved = response?.ok && (await response.text()) !== table.dataset.pulse;
  if (moved && !busy && !document.querySelector(":popover-open")) location.replace("./");
  setTimeout(follow, 1500, table);
}

addEventListener("DOMContentLoaded", () => {
  const table = document.querySelector("[data-pulse]");
  if (table) setTimeout(follow, 1500, table);
  for (const hidden of document.querySelectorAll("[data-needs-script]")) hidden.hidden = false;
});
