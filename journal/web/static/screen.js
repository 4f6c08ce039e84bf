// Every view works without this. It adds quick typing, arrow keys, and following the game.
"use strict";

const main = document.getElementById("main");
const faces = [...document.querySelectorAll("input[data-die]")];
let touched = false;

// A face moves on as soon as no further digit could fit. After a 1, Enter or space does.
faces.forEach((input, index) => {
  const [dice, sides] = input.dataset.die.split("d");
  const highest = (Number(dice) || 1) * Number(sides);
  const onward = () => (faces[index + 1] ?? input.form.querySelector(".great, .main")).focus();
  input.addEventListener("focus", () => input.select());
  input.addEventListener("input", () => {
    const word = { p: "pass", f: "fail" }[input.value];
    if (word) input.value = word;
    const ten = input.value === "0" && highest === 10;
    if (word || ten || Number(input.value) * 10 > highest) onward();
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === " " || (event.key === "Enter" && index + 1 < faces.length)) {
      event.preventDefault();
      onward();
    }
  });
});

// The camp changes the modifiers of the rolls that are listed.
document.querySelector("[data-reloads]")?.addEventListener("change", (event) => {
  const query = new URLSearchParams({ "camp-chosen": "" });
  for (const box of event.currentTarget.querySelectorAll(":checked:enabled")) query.append("camp", box.value);
  if (!faces.some((input) => input.value)) location.href = `./?${query}`;
});

document.addEventListener("input", () => { touched = true; });
document.addEventListener("submit", () => { touched = true; });
document.addEventListener("keydown", (event) => {
  const way = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  if (way && !event.altKey && !event.target.matches("input, select, textarea")) {
    document.querySelector(`a[rel=${way}]`)?.click();
  }
});

function every(milliseconds, look) {
  setTimeout(() => look().catch(() => {}).finally(() => every(milliseconds, look)), milliseconds);
}

// The GM's table follows the command line, unless something has been typed into it.
if (main.dataset.pulse) {
  every(2000, async () => {
    const response = await fetch(main.dataset.pulse);
    const moved = response.ok && (await response.text()) !== main.dataset.entry;
    if (moved && !touched) location.href = "./";
  });
}

// The players' page compares what it shows, so that a secret deed causes no flicker.
if ("follows" in main.dataset) {
  const news = document.getElementById("news");
  every(1500, async () => {
    const response = await fetch(location.href).catch(() => null);
    if (!response?.ok) {
      news.textContent = "Out of touch with the GM";
      return;
    }
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("main");
    if (fresh.innerHTML !== main.innerHTML) {
      main.replaceChildren(...fresh.childNodes);
      news.textContent = main.querySelector(".deed")?.textContent.slice(0, 80) ?? "";
    } else if (news.textContent.startsWith("Out of touch")) {
      news.textContent = "";
    }
  });
}
