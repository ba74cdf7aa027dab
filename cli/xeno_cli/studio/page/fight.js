"use strict";

const fightView = (() => {
  const LANE = 28, RULER = 20, MOST_FOUND = 500, audio = $("fight-audio"), say = ownStatus();
  let fight = null, members = new Map(), playhead = null, scale = 1, asked = 0, listed = "", inBox, project = null;
  let opened = null; // a feed from elsewhere, as it was when it was opened: a browser cannot read a file again once it has changed
  let resume = null; // while a fight is on its way: where to go on from, and whether to play
  const idleFace = (expression) => (expression ? [0, 0, 0, 0, 0, expression, 1] : AT_REST);
  const clock = (t) => `${Math.floor(t / 60)}:${(t % 60).toFixed(1).padStart(4, "0")}`;
  const visible = (mark) => mark.kind !== "dropped" || !mark.grunt || $("fight-grunts").checked;
  const request = (mark) => [mark.category, mark.art, mark.addressee && `to ${mark.addressee}`].filter(Boolean).join(" ");
  const lateness = (mark) => (mark.late ? `, ${mark.late.toFixed(2)} s late` : "");
  const explain = (mark) => [`${clock(mark.t)}  ${mark.speaker}, ${request(mark)}: ${mark.kind}${lateness(mark)}`, mark.subtitle, mark.why,
    mark.passed_over?.length && `passed over: ${mark.passed_over.join("; ")}`].filter(Boolean);

  function clear() {
    fight = playhead = inBox = null;
    audio.removeAttribute("src");
    audio.load();
    for (const id of ["fight-map", "fight-faces", "fight-subtitles", "fight-recent", "fight-time", "lane-names", "timeline"]) show($(id));
    $("fight-dialogue").hidden = $("fight-play").disabled = true;
    $("fight-scrub").value = 0;
  }

  /** With `goOn`, the fight keeps its place, and plays on if it was playing. */
  async function load(goOn = false) {
    const ticket = ++asked, feed = $("fight-source").value === opened?.label && opened, source = feed ? feed.name : $("fight-source").value;
    resume = goOn ? resume ?? { t: audio.currentTime, play: !audio.paused } : { t: 0, play: false };
    audio.pause();
    say(`Narrating ${source}…`);
    $("view-fight").setAttribute("aria-busy", true);
    try {
      const query = { source, seed: $("fight-seed").valueAsNumber, ...(feed && { opened: 1 }) };
      const loaded = await api("fight", query, feed ? await feed.bytes : "");
      if (ticket !== asked) return;
      say();
      present(loaded);
    } catch (error) {
      if (ticket !== asked) return;
      clear();
      say(error.message, true);
      showSkipped($("fight-skipped"), error.skipped);
    }
    resume = null;
    $("view-fight").setAttribute("aria-busy", false);
  }

  function present(loaded) {
    fight = loaded;
    showSkipped($("fight-skipped"), fight.skipped);
    $("fight-play").disabled = false;
    audio.src = `/api/sound?name=${fight.sound}`;
    audio.currentTime = Math.min(resume.t, fight.duration);
    if (resume.play && !$("view-fight").hidden) audio.play().catch(() => {});
    $("fight-scrub").max = fight.duration;
    members = new Map(fight.cast.map((name) => {
      const face = makeFace(name), health = html("meter", { low: 0.3, optimum: 1, "aria-label": `${name}'s health` });
      return [name, { face, health, card: html("div", { class: "member" }, face.element, name, health) }];
    }));
    show($("fight-faces"), [...members.values()].map((member) => member.card));
    show($("lane-names"), fight.cast.map((name) => html("p", {}, name)));
    listed = "";
    drawTimeline();
  }

  function drawTimeline() {
    if (!fight || !$("timeline").clientWidth) return;
    const width = $("timeline").clientWidth * $("fight-zoom").value, height = RULER + LANE * fight.cast.length, parts = [];
    scale = width / Math.max(fight.duration, 0.1);
    fight.maps.forEach((map, index) => {
      if (!map.battle || fight.maps[index - 1]?.battle) return;
      let end = index;
      while (fight.maps[end]?.battle) end++;
      parts.push(svg("rect", { class: "battle", x: (index / fight.map_rate) * scale, y: RULER, width: ((end - index) / fight.map_rate) * scale, height }));
    });
    for (let t = 0, step = Math.max(1, tickStep(fight.duration, width / 70)); t < fight.duration; t += step) {
      parts.push(svg("text", { x: t * scale + 3, y: 14 }, clock(t).slice(0, -2)), svg("line", { class: "rule", x1: t * scale, x2: t * scale, y1: 4, y2: height }));
    }
    fight.cast.forEach((_, lane) => parts.push(svg("line", { class: "rule", x1: 0, x2: width, y1: RULER + LANE * lane, y2: RULER + LANE * lane })));
    for (const mark of fight.marks.filter(visible)) {
      const top = RULER + LANE * fight.cast.indexOf(mark.lane), dropped = mark.kind === "dropped";
      parts.push(svg("rect", {
        class: mark.grunt ? `${mark.kind} grunt` : mark.kind, "data-tip": explain(mark).join("\n"), rx: dropped ? 1 : 3, x: mark.t * scale,
        y: top + (dropped ? 20 : 3), width: dropped ? 2 : Math.max(3, (mark.end - mark.t) * scale), height: dropped ? 6 : 15,
      }));
    }
    for (const mark of fight.marks.filter((each) => each.late)) {
      const y = RULER + LANE * fight.cast.indexOf(mark.lane) + 10.5;
      parts.push(svg("line", { class: "late", "data-tip": explain(mark).join("\n"), x1: (mark.t - mark.late) * scale, x2: mark.t * scale, y1: y, y2: y }));
    }
    playhead = svg("line", { class: "playhead", y1: 0, y2: height });
    show($("timeline"), svg("svg", { width, height, role: "img", "aria-label": "What each member said, and did not" }, parts, playhead));
    draw();
  }

  /** Centred on the party, and turned so that the listener faces up: left on the map is left in the ears. */
  function drawMap(map, next, blend, speaking) {
    const between = (from, to = from) => [0, 1].map((axis) => from[axis] + (to[axis] - from[axis]) * blend);
    const ear = between(map.ear, next.ear), party = [ear, ...Object.keys(map.members).map((name) => between(map.members[name], next.members[name]))];
    const centre = [0, 1].map((axis) => party.reduce((sum, spot) => sum + spot[axis], 0) / party.length);
    const yaw = ((map.ear[2] + (((next.ear[2] - map.ear[2] + 540) % 360) - 180) * blend) * Math.PI) / 180;
    /** @type {(spot: number[]) => number[]} */
    const place = ([x, y]) => {
      const dx = x - centre[0], dy = y - centre[1];
      return [(dy * Math.cos(yaw) - dx * Math.sin(yaw)) / 6, -(dx * Math.cos(yaw) + dy * Math.sin(yaw)) / 6];
    };
    const [ex, ey] = place(ear), at = (from, to, ...parts) => svg("g", { transform: `translate(${place(between(from, to))})` }, parts);
    const spotOf = (name) => {
      const side = ["members", "enemies", "bystanders"].find((each) => Object.hasOwn(map[each], name));
      return place(between(map[side][name], next[side][name]));
    };
    /** An arrow to whoever a line makes them look at; else a short stroke the way that the head is turned. */
    const look = (name) => {
      const target = Object.hasOwn(map.gaze, name) && map.gaze[name], head = Object.hasOwn(map.heads, name) && map.heads[name];
      if (!target && !(head && map.members[name][2])) return null;
      const [x, y] = spotOf(name), [tx, ty] = target ? spotOf(target) : place(head), reach = Math.max(16, Math.hypot(tx - x, ty - y) - 9);
      const where = target ? `at ${target}` : { ahead: "ahead", view: "at the view" }[head[2]] ?? `at ${head[2]}`;
      return svg("path", {
        class: target ? "gaze" : "head", d: target ? `M7 0H${reach}m-5 -3l5 3l-5 3` : "M7 0H16", "data-tip": `${name} looks ${where}`,
        transform: `translate(${x} ${y}) rotate(${(Math.atan2(ty - y, tx - x) * 180) / Math.PI})`,
      });
    };
    show($("fight-map"), svg("svg", { viewBox: "-215 -180 430 360" },
      svg("path", { class: "view-cone", d: `M${ex} ${ey}l-900 -900h1800Z` }),
      [5, 10, 15].map((metres) => [svg("circle", { class: "ring", cx: ex, cy: ey, r: metres * 100 / 6 }),
        svg("text", { x: ex + 3, y: ey - metres * 100 / 6 - 3 }, `${metres} m`)]),
      svg("path", { d: `M${ex} ${ey - 7}l7 13h-14Z`, style: { fill: "var(--muted)" } }), svg("text", { x: ex, y: ey + 19, "text-anchor": "middle" }, "listener"),
      Object.entries(map.enemies).map(([name, enemy]) => at(enemy, next.enemies[name],
        Object.hasOwn(speaking, name) && svg("circle", { class: "voice", r: 13 }),
        svg("rect", { class: enemy[3] ? "enemy engaged" : "enemy", x: -6, y: -6, width: 12, height: 12, transform: "rotate(45)", "data-tip": name }),
        svg("rect", { class: "enemy engaged", x: -10, y: 11, width: 20 * Math.max(0, enemy[2]), height: 2 }))),
      Object.entries(map.bystanders).map(([name, who]) => at(who, next.bystanders[name],
        Object.hasOwn(speaking, name) && svg("circle", { class: "voice", r: 12 }),
        svg("rect", { class: "bystander", x: -6, y: -6, width: 12, height: 12, rx: 3, fill: `hsl(${hueOf(name)} 30% 52%)` }),
        svg("text", { y: -13, "text-anchor": "middle", style: { fontSize: "10px" } }, name))),
      Object.keys(map.members).map(look).filter(Boolean),
      Object.entries(map.members).map(([name, member]) => at(member, next.members[name],
        name in speaking && svg("circle", { class: "voice", r: 12 }),
        svg("circle", { r: 7, fill: `hsl(${hueOf(name)} 50% 52%)`, opacity: member[2] ? 1 : 0.3 }),
        svg("text", { class: "strong", y: -13, "text-anchor": "middle", style: { fontSize: "10px" } }, name)))));
  }

  function drawDialogueBox(line) {
    if (inBox === (inBox = line)) return;
    $("fight-dialogue").hidden = !line?.speaker;
    show($("fight-dialogue"), line?.speaker ? [html("b", {}, line.speaker), html("p", writtenIn(line.text, line.language), line.text)] : []);
  }

  /** The latest decisions; or, for a search, all those of the fight that have each of its words. */
  function drawList(past) {
    const words = plain($("fight-search").value).split(/\s+/).filter(Boolean);
    const matches = (parts) => { const text = plain(parts.join(" ")); return words.every((word) => text.includes(word)); };
    const isAbout = (mark) => Number(matches(explain(mark).slice(0, 1))); // and not only in its words or its reason
    const marks = words.length ? fight.marks.filter((mark) => visible(mark) && matches(explain(mark))).sort((a, b) => isAbout(b) - isAbout(a)) : past.slice(-14).reverse();
    const entry = (mark) => {
      const text = dotted(explain(mark).map((part) => (part === mark.subtitle ? phrase(part, mark.language) : part)));
      return html("li", { class: mark.kind === "dropped" ? "muted" : "" }, words.length ? html("button", { onclick: () => seek(mark.t + 0.001) }, text) : text);
    };
    show($("fight-recent"), marks.slice(0, MOST_FOUND).map(entry),
      marks.length > MOST_FOUND && html("li", {}, `and ${marks.length - MOST_FOUND} more`), words.length > 0 && !marks.length && html("li", {}, "Nothing in this fight matches."));
  }

  function seek(t) {
    audio.currentTime = t;
    if (resume) resume.t = t;
  }

  function draw() {
    if (!fight) return;
    const t = audio.currentTime, frame = Math.round(t * fight.face_rate), speaking = fight.faces[frame] ?? {};
    const index = Math.min(Math.floor(t * fight.map_rate), fight.maps.length - 1), map = fight.maps[index];
    drawMap(map, fight.maps[index + 1] ?? map, (t * fight.map_rate) % 1, speaking);
    for (const [name, { face, card, health }] of members) {
      const voice = Object.keys(speaking).findLast((speaker) => fight.lanes[speaker] === name);
      face.pose(voice ? speaking[voice] : idleFace(map.heads[name]?.[3]));
      health.value = map.members[name]?.[2] ?? 1;
      health.style.visibility = Object.hasOwn(map.members, name) ? "" : "hidden";
      card.classList.toggle("speaking", Boolean(voice));
      card.classList.toggle("down", map.members[name]?.[2] === 0);
    }
    drawDialogueBox(fight.dialogue.findLast((change) => change.frame <= frame));
    const past = fight.marks.filter((mark) => mark.t <= t && visible(mark)), heard = past.filter((mark) => t < mark.end);
    const isNew = !listed;
    if (listed !== (listed = `${past.length} ${heard.length}`)) {
      show($("fight-subtitles"), heard.slice(-2).map((mark) => html("p", { class: mark.grunt ? "muted" : "" }, html("b", {}, phrase(mark.lane), ": "), phrase(mark.subtitle, mark.language))));
      if (isNew || !$("fight-search").value.trim()) drawList(past);
    }
    $("fight-scrub").value = t;
    $("fight-time").textContent = `${clock(t)} / ${clock(fight.duration)}`;
    if (playhead) fill(playhead, { x1: t * scale, x2: t * scale }, []);
    const lanes = $("timeline"), seen = t * scale - lanes.scrollLeft;
    if (seen < 0 || seen > lanes.clientWidth) lanes.scrollLeft = t * scale - lanes.clientWidth / 5;
  }

  const listSources = () => options($("fight-source"), [...project.sources, ...(opened ? [opened.label] : [])]);

  function take(loaded) {
    const isFirst = !project;
    project = loaded;
    listSources();
    if (isFirst) $("fight-source").value = "demo";
  }

  $("fight-source").onchange = $("fight-seed").onchange = () => load();
  $("fight-open").onclick = () => $("fight-upload").click();
  $("fight-upload").onchange = (event) => {
    const [file] = event.target.files;
    event.target.value = ""; // or choosing the same file again would be no change
    if (!file || !project) return;
    const bytes = file.size > project.max_upload ? Promise.reject(new Error(`${file.name} is over the limit of ${project.max_upload / 2 ** 20} MB`)) : file.arrayBuffer();
    opened = { name: file.name, label: `${file.name} (opened)`, bytes };
    listSources();
    $("fight-source").value = opened.label;
    load();
  };
  $("fight-scrub").oninput = (event) => seek(event.target.valueAsNumber);
  $("fight-scrub").onkeydown = (event) => { if (event.key === " ") { event.preventDefault(); $("fight-play").click(); } };
  $("fight-zoom").oninput = drawTimeline;
  $("fight-grunts").onchange = () => { listed = ""; drawTimeline(); };
  $("fight-search").oninput = () => { listed = ""; draw(); };
  followAudio(audio, $("fight-play"), draw);
  const playOrPause = $("fight-play").onclick;
  $("fight-play").onclick = () => { if (resume) resume.play = true; else playOrPause(); };
  scrubbable($("timeline"), (px) => seek(px / scale));
  new ResizeObserver(drawTimeline).observe($("view-fight"));

  return {
    open(loaded) { take(loaded); return load(); },
    follow(loaded) {
      const source = $("fight-source").value;
      take(loaded);
      load(source === $("fight-source").value);
    },
    broken() { asked++; resume = null; clear(); $("view-fight").setAttribute("aria-busy", false); },
  };
})();
