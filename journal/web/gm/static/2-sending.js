// Sends forms without leaving the page. A press counts once, or the page says why it did not.

// The second half of a double click lands on the next page, where the button is already another.
const DOUBLE_CLICK_MS = 600;
// And if that page was slow to come, an impatient second press may land on it before it is seen.
const GLANCE_MS = 250;
const TOO_SOON = "That press came just after another, so it did not count. Press again if you meant it.";
const NO_ANSWER = "Ague did not answer. All that you typed is still here: try again in a moment.";
let formsOnTheirWay = 0;
let lastSent = Promise.resolve();
let quietUntil = 0;

const isPosted = (form) => form?.getAttribute("method") === "post";

// Gives the next page, or says why there is none.
async function post(form, fields) {
  try {
    const response = await fetch(form.getAttribute("action"), { method: "POST", body: fields });
    return (await pageIn(response)) ?? say(await response.text());
  } catch {
    return say(NO_ANSWER);
  }
}

// Forms go one at a time, in the order in which they were given.
function send(form, submitter, arrive) {
  const fields = new FormData(form, submitter);
  formsOnTheirWay += 1;
  showIfBusy();
  lastSent = lastSent.then(async () => {
    const page = await post(form, fields);
    formsOnTheirWay -= 1;
    showIfBusy();
    arrive(page, fields);
  }).catch(reportError);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!isPosted(form)) return;
  event.preventDefault();
  if (formsOnTheirWay || isLeaving || Date.now() < quietUntil) return say(TOO_SOON);
  say("");
  quietUntil = Date.now() + DOUBLE_CLICK_MS;
  startLeaving();
  send(form, event.submitter, (page, fields) => {
    if (page) {
      const isRecorded = !new URL(page.address).pathname.endsWith("/answer");
      form.dispatchEvent(new CustomEvent("answered", { bubbles: true, detail: { fields, isRecorded } }));
      quietUntil = Math.max(quietUntil, Date.now() + GLANCE_MS);
      goTo(page.address, page.html);
    }
    stopLeaving({ mayType: false });
  });
});

// Keys that are typed while the next page is on its way are held for it.
let isLeaving = false;
let keysAhead = "";

function showIfBusy() {
  document.documentElement.classList.toggle("sending", isLeaving || formsOnTheirWay > 0);
}

function startLeaving() {
  isLeaving = true;
  showIfBusy();
}

// A form's first field may take them. A box for a face never does, since nobody has seen whose it is.
function stopLeaving({ mayType }) {
  const [keys, field] = [keysAhead, document.activeElement];
  [isLeaving, keysAhead] = [false, ""];
  showIfBusy();
  if (!keys) return;
  const takesThem = field.matches(".deed-form :is(textarea, input)") && (field.type !== "number" || /^\d+\n*$/.test(keys));
  if (!(mayType && takesThem && /^[^\n]+\n*$/.test(keys))) return keys.trim() ? refuseKeys(keys) : said || say(TOO_SOON);
  document.execCommand("insertText", false, keys.replaceAll("\n", ""));
  if (keys.endsWith("\n")) say("Nothing is recorded yet. Check the form, and then record it.");
}

document.addEventListener("keydown", (event) => {
  const key = event.key === "Enter" ? "\n" : event.key;
  if (!isLeaving || key.length > 1 || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keysAhead += key;
}, true);

// Whoever has typed on this page has seen it, and is in no double click.
document.addEventListener("input", () => (quietUntil = 0), true);

// Where the system itself says that a click is the second of two, no clock is needed for a button.
document.addEventListener("click", (event) => {
  const isButton = isPosted(event.target.closest("button:not([type=button])")?.form);
  const hasJustCome = Date.now() < quietUntil && event.target.closest("a, button, input, label");
  if (event.detail > 1 && (isButton || hasJustCome)) {
    event.preventDefault();
    event.stopPropagation();
    say(TOO_SOON);
  }
}, true);

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
}, true);

// A tick is recorded as it is made. One that is not recorded is not left in sight.
document.addEventListener("change", ({ target: { form } }) => {
  if (!form || !("atOnce" in form.dataset)) return;
  say("");
  send(form, null, (page) => {
    if (formsOnTheirWay) return; // the answer to a later tick will show both
    if (page) return swap(page.html, cursorNow());
    form.reset();
    say("Ague did not answer, so that tick may not be recorded. Check the ticks when it is back.");
  });
});
