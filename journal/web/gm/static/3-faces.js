// Typing faces. Only a separator moves on, never a digit, so no face can land in the wrong box.

// A phone's number pad has no space or Enter, but it has a point or a comma.
const SEPARATOR = /[\s.,;]+/;
const RESULTS = { p: "pass", f: "fail" };

const allBoxes = () => [...document.querySelectorAll("input[data-die]")];
const mainButton = () => document.querySelector("[data-first]") ?? document.querySelector(".great, #asking .main");
const isAPlayers = (box) => "byPlayer" in box.dataset && box.value === box.defaultValue;

// ---- Faces are kept for this tab until they are recorded, or the turn changes.

let kept = JSON.parse(sessionStorage.getItem("faces")) ?? { turn: "", faces: {} };

const keyOf = ({ dataset }) => `${dataset.scope} ${dataset.die} ${dataset.slot}`;
const typedIn = (box) => kept.faces[keyOf(box)];
const inWords = (faces) => faces.map(({ face, roll }) => `${face} for ${roll}`).join(", ");

function save() {
  sessionStorage.setItem("faces", JSON.stringify(kept));
}

function keep(box) {
  delete kept.faces[keyOf(box)]; // so that the newest comes last
  if (box.value && box.value !== box.defaultValue) {
    const { slot, roll } = box.dataset;
    const isAtTheTable = box.form.id === "turn";
    kept.faces[keyOf(box)] = { face: box.value, slot, roll, isAtTheTable, after: box.form.elements.expect.value };
  }
  save();
}

function forget(slots) {
  for (const [key, { slot }] of Object.entries(kept.faces)) if (slots.includes(slot)) delete kept.faces[key];
  save();
}

function slotsIn(fields) {
  const carried = ["roll", "unused"].flatMap((name) => fields.getAll(name));
  return [...fields.getAll("slot"), ...carried.map((given) => given.replace(/=[^=]*$/, ""))];
}

document.addEventListener("answered", ({ detail: { fields, isRecorded } }) => {
  if (isRecorded) forget(slotsIn(fields));
  // After the last roll the cursor rests, so that one face too many plays nothing.
  isResting ||= isRecorded && fields.has("slot");
});

document.addEventListener("click", ({ target }) => {
  const question = target.closest("[data-cancel]")?.closest("form");
  if (!question) return;
  const atTheTable = Object.values(kept.faces).filter((one) => one.isAtTheTable).map((one) => one.slot);
  forget(slotsIn(new FormData(question)).filter((slot) => !atTheTable.includes(slot)));
});

function tellOfLostBoxes(turn) {
  const keys = allBoxes().map(keyOf);
  if (kept.turn !== turn) {
    const lost = Object.values(kept.faces);
    if (lost.length) say(`The game has moved on, so these are no longer in their boxes: ${inWords(lost)}.`);
    kept = { turn, faces: {} };
  } else if (document.getElementById("turn")) {
    const lost = Object.entries(kept.faces).filter(([key, one]) => one.isAtTheTable && !keys.includes(key));
    for (const [, one] of lost) one.isAtTheTable = false; // it comes back if its roll does
    if (lost.length) say(`No longer due, and so not used: ${inWords(lost.map(([, one]) => one))}.`);
  }
  save();
}

// ---- While the last thing done is to type a face, Undo takes back that.

function boxToUndo() {
  const last = Object.values(kept.faces).at(-1);
  return allBoxes().find((box) => last && typedIn(box) === last && last.after === box.form.elements.expect.value);
}

function nameUndo() {
  const box = boxToUndo();
  for (const words of document.querySelectorAll("#undo [data-of]")) {
    words.hidden = words.dataset.of !== (box ? "face" : "entry");
    if (box && !words.hidden) words.textContent = `Your ${inWords([typedIn(box)])}`;
  }
}

document.addEventListener("click", (event) => {
  const box = event.target.closest("#undo") && boxToUndo();
  if (!box) return;
  event.preventDefault();
  write(box, box.defaultValue);
  box.focus();
});

// ---- Typing.

function diceOf(box) {
  const [, count, sides] = box.dataset.die.match(/^(\d*)d(\d+)$/);
  return { count: Number(count) || 1, sides: Number(sides) };
}

// Whether it could be the first faces of several dice, as `5` could for 2d6.
function lacksDice(box, face) {
  const { count, sides } = diceOf(box);
  const each = face.split("+");
  return each.length < count && each.every((one) => /^\d+$/.test(one) && one <= sides);
}

function check(box) {
  const { count, sides } = diceOf(box);
  const each = box.value.split("+").filter(Boolean);
  const most = each.length > 1 ? sides : count * sides;
  const impossible = each.length > count || each.some((one) => one > most);
  box.setCustomValidity(impossible ? `A ${box.dataset.die} cannot show ${box.value}.` : "");
  box.setAttribute("aria-invalid", impossible);
  box.closest(".box").classList.toggle("lacks-dice", box.value.endsWith("+") && count > 1);
}

function write(box, face) {
  box.value = RESULTS[face.toLowerCase()] ?? face;
  check(box);
  keep(box);
  nameUndo();
}

// Gives what now has the cursor: the same box if its face will not do, the next, or the button.
// It passes over the faces that are in already, but for those that an undo has left to be checked.
function moveOn(box) {
  if (!box.value || !box.reportValidity()) return box;
  const boxes = allBoxes();
  const isOpen = (other) => !other.value || !(typedIn(other) || isAPlayers(other));
  const next = boxes.slice(boxes.indexOf(box) + 1).find(isOpen) ?? boxes.find((other) => !other.value) ?? mainButton();
  next.focus();
  return next;
}

// Takes the parts that are this box's: one, or one for each of several dice.
function takeFace(box, parts) {
  let face = parts.shift();
  while (parts.length && (!face || face.endsWith("+") || lacksDice(box, face))) {
    face += (lacksDice(box, face) ? "+" : "") + parts.shift();
  }
  return face;
}

// "7 2 9", typed or pasted, fills three boxes. Each part but the last has had its separator.
function spread(box, parts) {
  const hasSeparator = parts.length > 1;
  const face = takeFace(box, parts);
  if (hasSeparator && !face) { // a second separator leaves the box as it was
    box.value = typedIn(box)?.face ?? box.defaultValue;
    return box.select();
  }
  write(box, face);
  if (!parts.length) return;
  const next = moveOn(box);
  if (!parts[0]) return;
  if (next !== box && next.matches("input")) spread(next, parts);
  else refuseKeys(parts.join(" "));
}

document.addEventListener("input", ({ target: box, inputType }) => {
  if (!box.dataset.die) return;
  say("");
  const spelling = /^(pass|fail)[a-z]$/i.exec(box.value);
  if (inputType?.startsWith("delete") && /^[a-z]/i.test(box.value)) box.value = "";
  spread(box, (spelling?.[1] ?? box.value).split(SEPARATOR));
});

document.addEventListener("keydown", (event) => {
  const box = event.target;
  if (!box.dataset?.die || event.defaultPrevented || event.shiftKey) return;
  // A number that could be one die or the total is taken for the total only at a second Enter.
  const isAmbiguous = typedIn(box) && lacksDice(box, box.value);
  if (event.key !== "Enter" && !(event.key === "Tab" && box.value)) return;
  event.preventDefault();
  if (isAmbiguous) return write(box, `${box.value}+`);
  if (box.value.endsWith("+")) write(box, box.value.slice(0, -1));
  if (moveOn(box) === mainButton() && event.key === "Enter") box.form.requestSubmit();
});

let currentBox = null;
document.addEventListener("focusin", ({ target }) => {
  isResting = false;
  if (!target.dataset?.die) return;
  currentBox = target;
  target.select();
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset?.result && currentBox?.isConnected) spread(currentBox, [target.dataset.result, ""]);
  else if (target.dataset?.result) say("Choose the box first, and then its result.");
});

// ---- A key with no box to go into is refused, and those that follow it press nothing.

let isResting = false;
let strayKeys = "";

function firstToFill() {
  const boxes = allBoxes();
  return boxes.find((box) => !box.value) ?? boxes.find((box) => !isAPlayers(box)) ?? mainButton();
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
  } else if (/^[0-9pf]$/.test(event.key)) {
    refuseKeys(event.key);
  } else if (isResting && ["Enter", " "].includes(event.key)) {
    refuseKeys(" ");
  } else {
    return;
  }
  event.preventDefault();
});

// ---- Each new page.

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
