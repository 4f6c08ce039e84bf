// The switch is thrown in one tab, and sets a cookie. Every other tab then puts its secrets away.
const WATCH_MS = 200;
let isReloading = false;

function followTheSwitch() {
  const isSwitched = document.cookie.split("; ").includes("players-view=players");
  if (!isSwitched || isReloading || !document.body || document.body.matches(".for-players")) return;
  document.body.hidden = true; // at once, since the server may be slow
  if (formsOnTheirWay) return; // a form is on its way, perhaps the switch's own, and will bring a new page
  isReloading = true;
  location.reload();
}

setInterval(followTheSwitch, WATCH_MS);
// The timers of a tab that is out of sight may sleep.
document.addEventListener("visibilitychange", followTheSwitch);
