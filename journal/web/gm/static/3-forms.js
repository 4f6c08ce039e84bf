// Forms whose menus depend on who is chosen, the legs of a route, and text to copy.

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

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset?.copies) return;
  const box = document.getElementById(target.dataset.copies);
  box.select();
  await navigator.clipboard.writeText(box.value);
  target.textContent = "Copied";
});
