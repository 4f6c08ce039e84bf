// Typing faces. Only a separator moves on, never a digit, so no face can land in the wrong box.

// A phone's number pad has no space or Enter, but it has a point or a comma.
const SEPARATOR = /[\s.,;]+/;
const RESULTS = { p: "pass", f: "fail" };

function checkFace(box) {
  const [, count, sides] = box.dataset.die.match(/^(\d*)d(\d+)$/) ?? [];
  const impossible = Number(box.value) > (Number(count) || 1) * Number(sides);
  box.setCustomValidity(impossible ? `A ${box.dataset.die} cannot show ${box.value}.` : "");
  box.setAttribute("aria-invalid", impossible);
}

// Faces are kept for this tab under the turn's name, so that they outlast a deed.
function keepFaces({ dataset: { turn } }, faces) {
  if (turn) sessionStorage.setItem("faces", JSON.stringify({ turn, faces }));
}

function keptFaces({ dataset: { turn } }) {
  const kept = JSON.parse(sessionStorage.getItem("faces"));
  return turn && kept?.turn === turn ? kept.faces : {};
}

function setUpFaces(boxes) {
  const form = boxes[0].form;
  const button = document.querySelector(".great, .main");
  const faces = keptFaces(form);
  let current = boxes[0];

  function write(box, face) {
    box.value = RESULTS[face.toLowerCase()] ?? face;
    checkFace(box);
    faces[box.dataset.slot] = box.value;
    keepFaces(form, faces);
  }

  function moveOn(box) {
    if (!box.value || !box.reportValidity()) return box;
    const next = boxes[boxes.indexOf(box) + 1] ?? boxes.find((other) => !other.value) ?? button;
    next.focus();
    return next;
  }

  // "7 2 9", typed or pasted, fills three boxes.
  function spread(box, [face, ...rest]) {
    write(box, face);
    if (!rest.length) return;
    const next = moveOn(box);
    if (next !== box && next !== button && rest[0]) spread(next, rest);
  }

  for (const box of boxes) {
    box.value = faces[box.dataset.slot] || box.value;
    box.addEventListener("focus", () => {
      current = box;
      box.select();
    });
    box.addEventListener("input", (event) => {
      const spelling = /^(pass|fail)[a-z]$/i.exec(box.value);
      if (event.inputType?.startsWith("delete") && /^[a-z]/i.test(box.value)) box.value = "";
      spread(box, (spelling?.[1] ?? box.value).split(SEPARATOR));
    });
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      if (moveOn(box) === button) form.requestSubmit();
    });
    checkFace(box);
  }

  for (const result of document.querySelectorAll("[data-result]")) {
    result.addEventListener("click", () => spread(current, [result.dataset.result, ""]));
  }
  return boxes.find((box) => !box.value) ?? boxes[0];
}

// Where the cursor was, even in the middle of a face.
function restoreCursor(boxes, { id, slot, selectionStart, selectionEnd }) {
  const box = boxes.find((one) => one.dataset.slot === slot);
  (box ?? document.getElementById(id))?.focus({ preventScroll: true });
  if (box && keptFaces(box.form)[slot]) box.setSelectionRange(selectionStart, selectionEnd);
}

addEventListener("shown", ({ detail: cursor }) => {
  const boxes = [...document.querySelectorAll("input[data-die]")];
  const table = document.querySelector("[data-turn]");
  // Once a turn is played its faces are forgotten, so that an undo shows those on record.
  if (table) keepFaces(table, keptFaces(table));
  const firstBox = boxes.length ? setUpFaces(boxes) : null;
  if (cursor) return restoreCursor(boxes, cursor);
  const ticked = document.getElementById(sessionStorage.getItem("focus"));
  sessionStorage.removeItem("focus");
  const button = document.querySelector("[data-first]") ?? document.querySelector(".great");
  (firstBox ?? ticked ?? button)?.focus({ preventScroll: true });
});
