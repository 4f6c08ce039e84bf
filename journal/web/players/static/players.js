// The page works without this. It follows the game, and says when it cannot.
"use strict";

const PAUSE_MS = 1500;
const PATIENCE_MS = 5000;
// The second half of a double tap would land on the next roll's button.
const DOUBLE_TAP_MS = 700;
const TOO_SOON = "That tap came just after another, so only the first counted.";
const page = document.body.dataset;
const outOfTouch = document.getElementById("out-of-touch");
// Each part as it was sent. One that has not changed is left alone, with whatever is typed in it.
const sent = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
let lastHeard = Date.now();
let asking = false;
let quietUntil = 0;
// A face that has been entered, until the GM's computer has answered for it.
let unanswered = null;

function say(words) {
  Object.assign(document.getElementById("said"), { textContent: words, hidden: !words });
}

async function ask(address, request = {}) {
  const response = await fetch(address, { ...request, signal: AbortSignal.timeout(PATIENCE_MS) });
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
  if (chosen?.value && !unanswered && form?.dataset.roll !== roll) {
    say(`Your ${chosen.value} was not entered: the GM is no longer calling for that roll.`);
  }
  if (!form) return;
  if (form.dataset.roll !== roll) return form.scrollIntoView({ block: "center" });
  if (form.elements.face) form.elements.face.value = chosen.value;
  nameButton(form);
}

async function show(response) {
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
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
    if (unanswered) await sendFace();
    const pulse = await (await ask("pulse")).json();
    if ("waiting" in page) return location.reload();
    if (pulse.all !== page.all && !unanswered) await show(await ask(location.href));
    lastHeard = Date.now();
    outOfTouch.hidden = true;
  } catch {
    if (outOfTouch) outOfTouch.hidden = false;
    if (unanswered) say("Your roll has not reached the GM yet. Keep this page open: it will go on trying.");
    return;
  } finally {
    asking = false;
  }
  if (unanswered) follow(); // it was entered meanwhile
}

// The same face sent twice counts once, so it is safe to try until there is an answer.
async function sendFace() {
  await show(await ask("./", { method: "POST", body: unanswered }));
  unanswered = null;
  quietUntil = Date.now() + DOUBLE_TAP_MS;
  if (document.getElementById("said").textContent !== TOO_SOON) say("");
  for (const keys of document.querySelectorAll("[data-roll] [name=face]")) keys.disabled = false;
}

function nameButton(form) {
  const button = form.querySelector("[data-enter]");
  const face = form.elements.face?.value;
  if (button) button.textContent = face ? `Enter ${face}` : "Enter the face";
}

document.addEventListener("input", ({ target: { form } }) => {
  quietUntil = 0; // whoever has chosen a face has seen the question
  if (form) nameButton(form);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.roll) return;
  event.preventDefault();
  if (unanswered || Date.now() < quietUntil) return say(TOO_SOON);
  say("");
  unanswered = new URLSearchParams(new FormData(form));
  for (const keys of form.querySelectorAll("[name=face]")) keys.disabled = true;
  follow();
});

setInterval(follow, PAUSE_MS);
document.addEventListener("visibilitychange", follow);
addEventListener("online", follow);
document.addEventListener("click", ({ target }) => target.id === "said" && say(""));
