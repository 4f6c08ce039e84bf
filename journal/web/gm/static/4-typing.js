// Typing faces. Only a separator moves on, never a digit, so no face can land in the wrong box.

// A phone's number pad has no space or Enter, but it has a point or a comma.
const SEPARATOR = /[\s.,;]+/;
const RESULTS = { p: "pass", f: "fail" };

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

function faultIn(box) {
  const { count, sides } = diceOf(box);
  const each = box.value.split("+").filter(Boolean);
  const most = each.length > 1 ? sides : count * sides;
  if (each.length > count || each.some((one) => one > most)) {
    const hint = each.length > 1 ? ` If ${each[0]} is the total, type it alone and press Enter twice.` : "";
    return `A ${box.dataset.die} cannot show ${box.value}.${hint}`;
  }
  return each.length > 1 && each.length < count ? `That is ${each.length} of the ${count} dice.` : "";
}

const awaitsADie = (box) => box.value.includes("+") && lacksDice(box, box.value.replace(/\+$/, ""));

function check(box) {
  box.setCustomValidity(faultIn(box));
  box.setAttribute("aria-invalid", !box.validity.valid && !awaitsADie(box));
  box.closest(".box").classList.toggle("lacks-dice", awaitsADie(box));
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
  if (box.value.endsWith("+") && box.validity.valid) write(box, box.value.slice(0, -1));
  if (moveOn(box) === mainButton() && event.key === "Enter") box.form.requestSubmit();
});

let currentBox = null;
document.addEventListener("focusin", ({ target }) => {
  isResting = false;
  if (!target.dataset?.die) return;
  currentBox = target;
  if (!awaitsADie(target)) return target.select();
  target.value = target.value.replace(/\+?$/, "+");
  target.setSelectionRange(target.value.length, target.value.length);
});

// A result moves the cursor on, so the second half of a double click would answer for another.
let resultGivenAt = 0;
document.addEventListener("click", ({ target }) => {
  if (!target.dataset?.result) return;
  if (!currentBox?.isConnected) return say("Choose the box first, and then its result.");
  if (Date.now() - resultGivenAt < DOUBLE_CLICK_MS) return say(TOO_SOON);
  resultGivenAt = Date.now();
  spread(currentBox, [target.dataset.result, ""]);
});
