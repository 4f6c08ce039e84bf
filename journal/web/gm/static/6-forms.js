// Forms: what Back fills in again, menus that depend on who is chosen, and text to copy.

const isTyped = (field) => field.name && !["hidden", "file", "submit", "fieldset"].includes(field.type);
const isTick = (field) => ["checkbox", "radio"].includes(field.type);

// Back from a question comes to the form as it was filled in. Once it is recorded, it comes blank.
document.addEventListener("answered", ({ target: form, detail: { fields, isRecorded } }) => {
  if (!form.matches(".deed-form")) return;
  const texts = [...fields].filter(([, value]) => typeof value === "string");
  history.replaceState(isRecorded ? null : { typed: new URLSearchParams(texts).toString() }, "");
});

addEventListener("shown", () => {
  const form = document.querySelector(".deed-form");
  if (!form || !history.state?.typed) return;
  const typed = new URLSearchParams(history.state.typed);
  for (const field of [...form.elements].filter(isTyped)) {
    if (isTick(field)) field.checked = typed.getAll(field.name).includes(field.value);
    else field.value = typed.get(field.name) ?? field.value;
  }
});

// A rulebook that is ticked only by default gives way to the first that the GM ticks.
document.addEventListener("change", ({ target }) => {
  const byDefault = target.name === "rules" && target.form.querySelector("[data-by-default]");
  if (!byDefault) return;
  delete byDefault.dataset.byDefault;
  if (byDefault === target) return;
  byDefault.checked = false;
  say("Fever is no longer ticked. To play with both, tick it again.");
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-tick-party]")) return;
  for (const tick of target.closest("fieldset").querySelectorAll("[data-with-party]")) tick.checked = true;
});

document.addEventListener("change", (event) => {
  if (!("reloads" in event.target.dataset)) return;
  const fields = [...new FormData(event.target.form)];
  // A sheet's present values are those of whoever was chosen before.
  const isTheirs = (name) => /^(was|stats)\./.test(name) && !event.target.form.elements.amends;
  const kept = fields.filter(([name]) => name !== "expect" && !isTheirs(name));
  location.replace(`deed?${new URLSearchParams(kept)}`);
});

function addLeg(route) {
  const last = [...route.querySelectorAll(".leg")].at(-1);
  const leg = last.cloneNode(true);
  const number = route.querySelectorAll(".leg").length + 1;
  for (const field of leg.querySelectorAll("[name]")) {
    field.value = "";
    field.ariaLabel = field.ariaLabel.replace(/leg \d+/, `leg ${number}`);
  }
  last.after(leg);
  return leg;
}

document.addEventListener("click", (event) => {
  const route = event.target.closest("[data-route]");
  if (event.target.matches("[data-add-leg]")) addLeg(route).querySelector("select").focus();
  if (event.target.matches("[data-clear]")) {
    for (const field of route.querySelectorAll(".leg [name]")) field.value = "";
  }
});

// A page on plain HTTP has no `navigator.clipboard`, and this way works on every page.
document.addEventListener("click", ({ target }) => {
  if (!target.dataset?.copies) return;
  const box = document.getElementById(target.dataset.copies);
  box.focus();
  box.setSelectionRange(0, box.value.length);
  if (document.execCommand("copy")) target.textContent = "Copied";
  else say("This browser will not copy for Ague. The text is selected: copy it with Ctrl-C, or hold a finger on it.");
});
