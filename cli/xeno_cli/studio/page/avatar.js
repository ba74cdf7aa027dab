"use strict";
// The user's own model, in place of the drawn face. It is read in the page, and goes nowhere.

const avatar = (() => {
  const MOST_BYTES = 256 * 2 ** 20;
  let stage = null, waiting = null, changed = (_rig) => {};

  const load = guarded(async (file) => {
    if (file.size > MOST_BYTES) throw new Error(`${file.name} is over the limit of ${MOST_BYTES / 2 ** 20} MB.`);
    waiting = file;
    $("avatar-offer").hidden = (await api("viewer")).installed;
    if (!$("avatar-offer").hidden) return $("avatar-install").focus();
    status(`Opening ${file.name}…`);
    const { openStage } = await import("./stage.js");
    const opened = await openStage(await file.arrayBuffer()).catch((error) => { throw new Error(`${file.name} cannot be shown: ${error.message}`); });
    if (waiting !== file) return opened.close();
    const { rigs } = await api("rigs"), fit = (rig) => rigs[rig].filter(opened.has).length;
    const best = Object.keys(rigs).reduce((rig, other) => (fit(other) > fit(rig) ? other : rig));
    stage?.close();
    stage = opened;
    show($("take-model"), stage.canvas);
    reveal(true);
    status(fit(best) ? `${file.name} has ${fit(best)} of the ${rigs[best].length} controls of the ${best} rig.`
      : `${file.name} has no morph target that a rig names, so it will not move.`, !fit(best));
    changed(best);
  });

  function reveal(on) {
    $("take-face").hidden = on;
    $("take-model").hidden = $("avatar-close").hidden = !on;
  }

  $("avatar-install").onclick = guarded(async () => {
    status("Installing the 3D viewer…");
    $("avatar-offer").hidden = true;
    await api("viewer", {}, "");
    await load(waiting);
  });
  $("avatar-decline").onclick = () => { $("avatar-offer").hidden = true; };
  $("avatar-open").onclick = () => $("avatar-upload").click();
  $("avatar-upload").onchange = (event) => { if (event.target.files.length) load(event.target.files[0]); event.target.value = ""; };
  $("avatar-close").onclick = () => { stage.close(); stage = null; reveal(false); };

  return { load, pose: (controls) => stage?.pose(controls), whenLoaded(listener) { changed = listener; } };
})();
