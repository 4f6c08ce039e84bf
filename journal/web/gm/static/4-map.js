// On the map, a click travels, or adds a day to a route. Without script it opens the travel form.

function setUpMap(plotting) {
  const travel = document.getElementById("travel");
  const routes = { a: [], b: [] };
  const chosen = () => plotting.elements.click.value;

  function hidden(name, value) {
    return Object.assign(document.createElement("input"), { type: "hidden", name, value });
  }

  function draw() {
    const legs = [];
    const said = [];
    for (const [name, hexes] of Object.entries(routes)) {
      for (const hex of document.querySelectorAll("[data-hex]")) {
        hex.classList.toggle(`on-route-${name}`, hexes.includes(hex.dataset.hex));
      }
      for (const hex of hexes) legs.push(hidden(`${name}-where`, hex), hidden(`${name}-days`, 1));
      if (hexes.length) said.push(`Route ${name.toUpperCase()}: ${hexes.join(" → ")}.`);
    }
    plotting.querySelector("[data-legs]").replaceChildren(...legs);
    plotting.querySelector("[role=status]").textContent = said.join(" ") || "Click a hex for each day on the road.";
    plotting.querySelector("[data-plotted]").hidden = chosen() === "travel";
  }

  document.querySelector(".map").addEventListener("click", (event) => {
    const hex = event.target.closest("[data-hex]")?.dataset.hex;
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
  addEventListener("pageshow", draw);
}

addEventListener("DOMContentLoaded", () => {
  const plotting = document.getElementById("plotting");
  if (plotting) setUpMap(plotting);
});
