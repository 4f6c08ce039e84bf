// The faces that have been typed are kept for this tab, until they are recorded or the turn changes.

const allBoxes = () => [...document.querySelectorAll("input[data-die]")];
const mainButton = () => document.querySelector("[data-first]") ?? document.querySelector(".great, #asking .main");
const isAPlayers = (box) => "byPlayer" in box.dataset && box.value === box.defaultValue;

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

// While the last thing done is to type a face, Undo takes back that.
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
