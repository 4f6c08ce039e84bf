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

// Gives the page that a response holds, or nothing if it is no page.
async function pageIn(response) {
  const isPage = response?.headers.get("content-type")?.startsWith("text/html");
  return isPage ? { address: response.url, html: await response.text() } : null;
}

// A link is followed in place too, so that no key is lost between one page and the next.
let visits = 0;
async function visit(address, arrive) {
  const mine = ++visits;
  startLeaving();
  await lastSent;
  const page = await fetch(address).then(pageIn).catch(() => null);
  if (mine !== visits) return; // another has been asked for meanwhile
  if (page) arrive(page);
  else say("Ague did not answer. If it was started again, open the new link that it gave.");
  stopLeaving({ mayType: Boolean(page) });
}

document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  const isElsewhere = !address || /^#|^https?:/.test(address);
  if (isElsewhere || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  say("");
  visit(address, (page) => {
    quietUntil = Date.now() + GLANCE_MS;
    goTo(page.address, page.html);
  });
});

function cursorNow() {
  const { id, dataset, selectionStart, selectionEnd } = document.activeElement;
  return { id, slot: dataset.slot, selectionStart, selectionEnd };
}

// No page is shown again as it was, since the game or the players' view may have changed.
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("popstate", () => {
  if (location.pathname + location.search === addressShown) return;
  visit(location.href, (page) => {
    history.replaceState(history.state, "", page.address);
    addressShown = location.pathname + location.search;
    swap(page.html);
  });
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
  const isInTheWay = formsOnTheirWay || isLeaving || isPressing || document.querySelector(":popover-open");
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

document.addEventListener("pointerdown", () => say(""));

document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  if (way && !event.altKey && !event.target.matches("input, select, textarea")) {
    document.querySelector(`a[rel=${way}]`)?.click();
  }
});
