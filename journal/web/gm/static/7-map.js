// On the map, a click travels, or adds a day to a route. Without script it opens the travel form.

function setUpMap(plotting) {
  const travel = document.getElementById("travel");
  const chosen = () => plotting.elements.click.value;
  // The routes are kept for this tab, for as long as the party stays where they begin.
  const from = plotting.dataset.from;
  const stored = JSON.parse(sessionStorage.getItem("routes"));
  const { routes, click } = stored?.from === from ? stored : { routes: { a: [], b: [] }, click: "travel" };
  plotting.elements.click.value = click;

  function hidden(name, value) {
    return Object.assign(document.createElement("input"), { type: "hidden", name, value });
  }

  function draw() {
    const legs = [];
    const told = [];
    for (const [name, hexes] of Object.entries(routes)) {
      for (const hex of document.querySelectorAll("[data-hex]")) {
        hex.classList.toggle(`on-route-${name}`, hexes.includes(hex.dataset.hex));
      }
      for (const hex of hexes) legs.push(hidden(`${name}-where`, hex), hidden(`${name}-days`, 1));
      if (hexes.length) told.push(`Route ${name.toUpperCase()}: ${hexes.join(" → ")}.`);
    }
    plotting.querySelector("[data-legs]").replaceChildren(...legs);
    plotting.querySelector("[role=status]").textContent = told.join(" ") || "Click a hex for each day on the road.";
    plotting.querySelector("[data-plotted]").hidden = chosen() === "travel";
    sessionStorage.setItem("routes", JSON.stringify({ from, routes, click: chosen() }));
  }

  document.querySelector(".map").addEventListener("click", (event) => {
    const hex = event.target.closest("[data-hex]")?.dataset.hex;
    const unexplored = event.target.closest("[data-unexplored]")?.dataset.unexplored;
    if (unexplored && chosen() !== "travel") {
      event.preventDefault();
      say(`Hex ${unexplored} has no terrain yet, so a route cannot go through it.`);
    }
    if (!hex) return;
    event.preventDefault();
    if (chosen() === "travel") {
      travel.elements["where.hex"].value = hex;
      travel.requestSubmit();
    } else {
      routes[chosen()].push(hex);
      draw();
    }
  });
  plotting.querySelector("[data-back]").addEventListener("click", () => {
    routes[chosen()].pop();
    draw();
  });
  plotting.addEventListener("change", draw);
  draw();
}

addEventListener("shown", () => {
  const plotting = document.getElementById("plotting");
  if (plotting) setUpMap(plotting);
  const hexes = document.querySelectorAll(".map [data-hex]");
  const middle = document.querySelector(".map .here") ?? hexes[Math.floor(hexes.length / 2)];
  // Firefox scrolls to a shape, but not to the link around it.
  middle?.querySelector("path").scrollIntoView({ block: "center", inline: "center" });
});
