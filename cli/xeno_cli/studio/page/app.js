"use strict";

const VIEWS = { takes: takesView, fight: fightView, pacing: pacingView };

const route = guarded(async () => {
  const wanted = location.hash.slice(1), chosen = !REPORT && Object.hasOwn(VIEWS, wanted) ? wanted : "takes";
  for (const audio of document.querySelectorAll("audio")) audio.pause();
  for (const name of Object.keys(VIEWS)) {
    $(`view-${name}`).hidden = name !== chosen;
    document.querySelector(`nav a[href="#${name}"]`).setAttribute("aria-current", name === chosen && "page");
  }
  status("");
  const project = REPORT ? { name: "bake report", read_only: true } : await api("project");
  $("project-name").textContent = project.read_only && !REPORT ? "the sample (read-only)" : project.name;
  if (!REPORT) offerLanguages(project);
  await VIEWS[chosen].open(project);
});

function offerLanguages({ language, locales }) {
  options($("voice"), locales, locales.includes(language) ? `${language} (lines/)` : language);
  options($("text"), [...new Set([language, ...locales])], "as the voice");
  $("languages").hidden = !locales.length;
}

$("voice").onchange = $("text").onchange = route;
$("theme").onclick = () => {
  const root = document.documentElement.dataset, dark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = dark ? "light" : "dark";
};
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input") && !$("view-takes").hidden) {
    event.preventDefault();
    $("search").select();
  }
});
// A file dropped beside its target would otherwise replace the page.
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault());
addEventListener("hashchange", route);
document.body.classList.toggle("report", Boolean(REPORT));
route();
