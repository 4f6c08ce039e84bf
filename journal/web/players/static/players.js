// The page works without this. It follows the game, and says when it cannot.
"use strict";

const PAUSE_MS = 1500;
const PATIENCE_MS = 5000;
const page = document.body.dataset;
const outOfTouch = document.getElementById("out-of-touch");
// Each part as it was sent. One that has not changed is left alone, with whatever is typed in it.
const sent = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
let lastHeard = Date.now();
let asking = false;

async function get(address) {
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (response.status === 403) location.reload(); // the link is dead, and its page says what to do
  if (response.status >= 500) throw new Error("The campaign cannot be read.");
  return response;
}

function replacePart(part, fresh) {
  const chosen = part.querySelector("[name=face]:checked, [name=face]:not([type=radio])");
  const roll = chosen?.form.dataset.roll;
  sent.set(part.id, fresh.innerHTML);
  part.className = fresh.className;
  part.replaceChildren(...fresh.childNodes);
  const form = part.querySelector("[data-roll]");
  if (!form) return;
  if (form.dataset.roll !== roll) return form.scrollIntoView({ block: "center" });
  if (form.elements.face) form.elements.face.value = chosen.value;
  nameButton(form);
}

async function refresh() {
  const fresh = new DOMParser().parseFromString(await (await get(location.href)).text(), "text/html");
  for (const part of fresh.querySelectorAll("[data-live]")) {
    const old = document.getElementById(part.id);
    if (old && sent.get(part.id) !== part.innerHTML) replacePart(old, part);
  }
  const { all, news } = fresh.body.dataset;
  if (news !== page.news && page.section !== "Now") document.getElementById("new").hidden = false;
  Object.assign(page, { all, news });
  document.title = fresh.title;
}

async function follow() {
  if (asking || document.hidden) return;
  asking = true;
  // A phone that has slept must not pass off what it shows as the present.
  if (outOfTouch && Date.now() - lastHeard > 2 * PATIENCE_MS) outOfTouch.hidden = false;
  try {
    const pulse = await (await get("pulse")).json();
    if ("waiting" in page) return location.reload();
    if (pulse.all !== page.all) await refresh();
    lastHeard = Date.now();
    outOfTouch.hidden = true;
  } catch {
    if (outOfTouch) outOfTouch.hidden = false;
  } finally {
    asking = false;
  }
}

function nameButton(form) {
  const button = form.querySelector("[data-enter]");
  const face = form.elements.face?.value;
  if (button) button.textContent = face ? `Enter ${face}` : "Enter the face";
}

document.addEventListener("input", (event) => event.target.form && nameButton(event.target.form));

// The second half of a double tap would land on the next roll's button.
const DOUBLE_TAP_MS = 700;
document.addEventListener("submit", (event) => {
  if (!event.target.dataset.roll) return;
  if (Date.now() - Number(sessionStorage.getItem("entered")) < DOUBLE_TAP_MS) return event.preventDefault();
  sessionStorage.setItem("entered", Date.now());
});

// After a refused form, a reload must not send it again.
history.replaceState(null, "", location.href);
setInterval(follow, PAUSE_MS);
document.addEventListener("visibilitychange", follow);
addEventListener("online", follow);
