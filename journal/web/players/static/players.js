// The page works without this. It follows the game.
"use strict";

const main = document.getElementById("main");

function every(milliseconds, look) {
  setTimeout(() => look().catch(() => {}).finally(() => every(milliseconds, look)), milliseconds);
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
