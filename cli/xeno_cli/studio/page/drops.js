"use strict";
// Recordings that are dropped on a line. Each file gets a result of its own, and can be taken back.

const drops = (() => {
  let queue = Promise.resolve();

  async function send(take, file, isFolder, limit) {
    if (isFolder) throw new Error(`${file.name} is a folder. Drop the recordings that are in it.`);
    if (file.size > limit) throw new Error(`${file.name} is ${Math.ceil(file.size / 2 ** 20)} MB, over the limit of ${limit / 2 ** 20} MB.`);
    if (take.stray) throw new Error(`${file.name} was dropped on a take that has no row.`);
    const data = await file.arrayBuffer().catch(() => { throw new Error(`${file.name} is a folder, or cannot be read.`); });
    return api("recording", { locale: take.locale, character: take.character, line: take.line, on: take.take ?? "", name: file.name }, data);
  }

  /** `files` are pairs of a file and whether it is a folder. `changed` is given each new take's name, or nothing after an undo. */
  function add(take, files, limit, changed) {
    for (const [file, isFolder] of files) {
      const item = html("li", { class: "muted" }, phrase(file.name), ": waiting…");
      const say = (kind, ...parts) => { item.className = kind; show(item, parts); };
      const undo = (added) => guarded(async () => {
        await api("take_back", { undo: added.undo }, "");
        say("muted", phrase(file.name), " was taken back.");
        await changed();
      });
      $("drop-results").append(item);
      $("drops").hidden = false;
      queue = queue.then(async () => {
        say("muted", phrase(file.name), ": baking…");
        item.scrollIntoView({ block: "nearest" });
        const added = await send(take, file, isFolder, limit);
        say("added", html("span", {}, phrase(file.name), " → ", phrase(added.take)), html("button", { onclick: undo(added), "aria-label": `Take back ${file.name}` }, "Undo"));
        await guarded(changed)(added.take);
      }).catch((error) => say("error", error.message.includes(file.name) ? error.message : `${file.name}: ${error.message}`));
    }
  }

  function accept(element, dropped) {
    if (REPORT) return element;
    element.ondragover = (event) => { event.preventDefault(); element.classList.add("target"); };
    element.ondragleave = () => element.classList.remove("target");
    element.ondrop = (event) => {
      event.preventDefault();
      event.stopPropagation(); // a language's row is inside the pane
      for (const target of document.querySelectorAll(".target")) target.classList.remove("target");
      const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
      if (items.length) dropped(items.map((item) => [item.getAsFile(), item.webkitGetAsEntry()?.isDirectory]));
    };
    return element;
  }

  $("drops-close").onclick = () => { show($("drop-results")); $("drops").hidden = true; };
  return { add, accept };
})();
