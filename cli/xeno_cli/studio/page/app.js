"use strict";

// Each view has `open(project)`. One that also has `follow(project)` is told whenever the project changes on disk,
// and one that has `broken()` when it can no longer be loaded.
/** @type {Record<string, {open: Function, follow?: Function, broken?: Function}>} */
const VIEWS = { takes: takesView, fight: fightView, pacing: pacingView };
let openView = null, knownRevision = "";

const route = guarded(async () => {
  const wanted = location.hash.slice(1), chosen = !REPORT && Object.hasOwn(VIEWS, wanted) ? wanted : "takes";
  for (const audio of document.querySelectorAll("audio")) audio.pause();
  for (const name of Object.keys(VIEWS)) {
    $(`view-${name}`).hidden = name !== chosen;
    document.querySelector(`nav a[href="#${name}"]`).setAttribute("aria-current", name === chosen ? "page" : "false");
  }
  status("");
  openView = VIEWS[chosen];
  knownRevision ||= "none"; // a project that cannot be loaded now is followed until it can
  await openView.open(await loadProject().catch((error) => {
    lastTrouble = error.message;
    openView.broken?.();
    throw error;
  }));
});

async function loadProject() {
  const project = REPORT ? { name: "bake report", read_only: true } : await api("project");
  knownRevision = project.revision;
  $("project-name").textContent = project.read_only && !REPORT ? "the sample (read-only)" : project.name;
  if (!REPORT) offerLanguages(project);
  return project;
}

let lastTrouble = "";
async function followChange(revision) {
  knownRevision = revision;
  try {
    await openView.follow?.(await loadProject());
    if ($("status").textContent === lastTrouble) status("");
  } catch (error) {
    status(lastTrouble = error.message, true);
    openView.broken?.();
  }
}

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
  if (event.key === "/" && !(event.target instanceof HTMLInputElement) && $("view-pacing").hidden) {
    event.preventDefault();
    $($("view-fight").hidden ? "search" : "fight-search").select();
  }
});
// A file dropped beside its target would otherwise replace the page.
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault());
addEventListener("hashchange", route);
document.body.classList.toggle("report", Boolean(REPORT));
route();
if (!REPORT) followProject(() => knownRevision, followChange);
