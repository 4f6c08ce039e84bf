// Every view works without script. This part swaps one page for the next, and follows the game.
// "shown" is dispatched for each new body. If it only follows the game, `detail` has the cursor.
"use strict";

const PATIENCE_MS = 8000;
const FOLLOW_MS = 1000;
let addressShown = location.pathname + location.search;
let said = "";

// Says why something was not used. It stays until the next action, even on the next page.
function say(words) {
  said = words;
  Object.assign(document.getElementById("said"), { textContent: words, hidden: !words });
}

function swap(html, cursor = null) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  document.title = fresh.title;
  document.body.replaceWith(fresh.body);
  say(document.body.matches(".for-players") ? "" : said);
  dispatchEvent(new CustomEvent("shown", { detail: cursor }));
}

function goTo(address, html) {
  const { pathname, search } = new URL(address);
  if (pathname + search !== addressShown) history.pushState(null, "", address);
  addressShown = pathname + search;
  scrollTo(0, 0);
  swap(html);
}

function cursorNow() {
  const { id, dataset, selectionStart, selectionEnd } = document.activeElement;
  return { id, slot: dataset.slot, selectionStart, selectionEnd };
}

// No page is shown again as it was, since the game or the players' view may have changed.
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("popstate", async () => {
  const wanted = location.href;
  if (location.pathname + location.search === addressShown) return;
  document.documentElement.classList.add("sending");
  const response = await fetch(wanted).catch(() => null);
  const html = await response?.text();
  if (location.href !== wanted) return; // Back was pressed again meanwhile
  document.documentElement.classList.remove("sending");
  if (!response?.headers.get("content-type")?.startsWith("text/html")) return location.reload();
  history.replaceState(history.state, "", response.url);
  addressShown = location.pathname + location.search;
  swap(html);
});

async function fetchText(address) {
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

async function follow() {
  const table = document.querySelector("[data-pulse]");
  if (!table || (await fetchText("pulse")) === table.dataset.pulse) return;
  const html = await fetchText("./");
  const isInTheWay = formsOnTheirWay || isPressing || document.querySelector(":popover-open");
  if (table.isConnected && !isInTheWay) swap(html, cursorNow());
}

async function keepFollowing() {
  const answered = await follow().then(() => true, () => false);
  document.getElementById("out-of-touch")?.toggleAttribute("hidden", answered);
  setTimeout(keepFollowing, FOLLOW_MS);
}

// A click is lost if its button is swapped between the press and the release.
let isPressing = false;
addEventListener("pointerdown", () => (isPressing = true));
for (const kind of ["pointerup", "pointercancel", "blur"]) addEventListener(kind, () => (isPressing = false));

addEventListener("DOMContentLoaded", () => {
  dispatchEvent(new CustomEvent("shown"));
  setTimeout(keepFollowing, FOLLOW_MS);
});

addEventListener("shown", () => {
  for (const part of document.querySelectorAll("[data-needs-script]")) part.hidden = false;
});

document.addEventListener("click", ({ target }) => target.id === "said" && say(""));

document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  if (way && !event.altKey && !event.target.matches("input, select, textarea")) {
    document.querySelector(`a[rel=${way}]`)?.click();
  }
});
