// Where the cursor goes on each page. A key with no box to go into is refused, and the cursor then
// rests, so that the keys which follow press nothing.

let isResting = false;
let strayKeys = "";

function firstToFill() {
  const boxes = allBoxes();
  const isUnfinished = (box) => !box.value || !box.validity.valid || awaitsADie(box);
  return boxes.find(isUnfinished) ?? boxes.find((box) => !isAPlayers(box)) ?? mainButton();
}

function refuseKeys(keys) {
  strayKeys = (said && isResting ? strayKeys : "") + keys.replaceAll("\n", " ");
  document.activeElement.blur();
  isResting = true;
  const what = strayKeys.trim() ? `“${strayKeys.trim()}” was not used: no box was waiting for it.` : "That key played nothing.";
  say(mainButton() ? `${what} To go on, press Tab or use the buttons.` : what);
}

document.addEventListener("keydown", (event) => {
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  if (isShortcut || event.defaultPrevented || !mainButton() || event.target.matches("select, textarea, input:not([type=checkbox])")) return;
  if (isResting && event.key === "Tab" && !event.shiftKey) {
    firstToFill().focus();
    say("");
  } else if (/^[0-9pf.,]$/.test(event.key)) {
    refuseKeys(event.key);
  } else if (isResting && ["Enter", " "].includes(event.key)) {
    refuseKeys(" ");
  } else {
    return;
  }
  event.preventDefault();
});

// Where the cursor was, even in the middle of a face.
function restoreCursor({ id, slot, selectionStart, selectionEnd }) {
  const box = allBoxes().find((one) => one.dataset.slot === slot);
  if (box && isAPlayers(box)) return makeWayForPlayer(box);
  (box ?? document.getElementById(id))?.focus({ preventScroll: true });
  if (box && typedIn(box)) box.setSelectionRange(selectionStart, selectionEnd);
}

// A player has filled the box that has the cursor. A GM who is going down the row may be about to
// type that very face, so then the cursor stays.
function makeWayForPlayer(box) {
  const isGoingDownTheRow = allBoxes().some(typedIn);
  const next = isGoingDownTheRow ? box : allBoxes().find((other) => !other.value);
  next?.focus({ preventScroll: true });
  if (next) say(`A player entered ${box.value} for ${box.dataset.roll}. ${next === box ? "Press Enter to move on." : `Next is ${next.dataset.roll}.`}`);
}

addEventListener("shown", ({ detail: cursor }) => {
  const turn = document.querySelector("[data-turn]")?.dataset.turn;
  if (turn) tellOfLostBoxes(turn);
  for (const box of allBoxes()) {
    box.value = typedIn(box)?.face ?? box.value;
    if (typedIn(box) && box.form.id === "turn") typedIn(box).isAtTheTable = true;
    check(box);
  }
  nameUndo();
  isResting &&= Boolean(turn);
  if (cursor) restoreCursor(cursor);
  else if (!isResting) (document.querySelector("[autofocus]") ?? firstToFill())?.focus({ preventScroll: Boolean(turn) });
});

for (const kind of ["submit", "pointerdown"]) document.addEventListener(kind, () => (isResting = false));
