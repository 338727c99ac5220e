"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const hits = data.queries.flatMap((query) => query.hits.map((hit) => Object.assign(hit, { query })));
let current = null;

// A grade is kept under a hash of its query and document, so it outlives a new pool.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    byId("unkept").hidden = false;
    return null;
  }
}

function loadGrades() {
  for (const hit of hits) hit.grade = stored((storage) => storage.getItem(`zici-grade-${hit.key}`)) ?? "";
}

// Marks each pair of characters that the query has, as every analyzer's hits are marked alike.
function marked(text, query) {
  const wanted = query.toLowerCase();
  const characters = [...text];
  const has = (at, length) => {
    const piece = characters.slice(Math.max(at, 0), at + length).join("").toLowerCase();
    return [...piece].length === length && /^[\p{L}\p{N}]+$/u.test(piece) && wanted.includes(piece);
  };
  const nodes = [];
  characters.forEach((character, at) => {
    const tag = has(at, 2) || has(at - 1, 2) || character === wanted ? "MARK" : "SPAN";
    if (nodes.at(-1)?.tagName !== tag) nodes.push(document.createElement(tag));
    nodes.at(-1).textContent += character;
  });
  return nodes;
}

function cardOf(hit) {
  const card = byId("hit").content.firstElementChild.cloneNode(true);
  card.querySelector("h2").append(...marked(hit.title, hit.query.text));
  card.querySelector(".snippet").append(...marked(hit.snippet, hit.query.text));
  card.querySelector("details").hidden = !(hit.document in data.texts);
  card.querySelector(".whole").textContent = data.texts[hit.document] ?? "";
  card.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) grade(hit, button.value);
    else select(hit, false);
  });
  hit.card = card;
  showGrade(hit);
  return card;
}

function showGrade(hit) {
  for (const button of hit.card?.querySelectorAll("button") ?? []) {
    button.setAttribute("aria-pressed", button.value === hit.grade);
  }
}

function showCount() {
  const done = hits.filter((hit) => hit.grade !== "").length;
  Object.assign(document.querySelector("progress"), { max: Math.max(hits.length, 1), value: done });
  byId("count").textContent = `${done} / ${hits.length} ${byId("count").dataset.label}`;
  byId("done").hidden = done < hits.length;
}

function showQuery(query) {
  const number = data.queries.indexOf(query);
  byId("query").textContent = query.text;
  byId("query").dataset.place = `${number + 1} / ${data.queries.length}`;
  byId("previous").disabled = number === 0;
  byId("next").disabled = number === data.queries.length - 1;
  byId("hits").replaceChildren(...query.hits.map(cardOf));
}

function select(hit, scrolls = true) {
  if (!hit) return;
  current?.card.classList.remove("current");
  if (hit.query !== current?.query) showQuery(hit.query);
  current = hit;
  hit.card.classList.add("current");
  if (!scrolls) return;
  hit.card.focus({ preventScroll: true });
  hit.card.style.scrollMarginTop = `${document.querySelector("header").offsetHeight + 12}px`;
  if (hit === hit.query.hits[0]) scrollTo(0, 0);
  hit.card.scrollIntoView({ block: "nearest" });
}

function grade(hit, value) {
  hit.grade = value;
  const key = `zici-grade-${hit.key}`;
  stored((storage) => (value === "" ? storage.removeItem(key) : storage.setItem(key, value)));
  showGrade(hit);
  showCount();
  select(value === "" ? hit : (hits[hits.indexOf(hit) + 1] ?? hits.find((other) => other.grade === "") ?? hit));
  if (!byId("done").hidden) scrollTo(0, 0);
}

function save() {
  const lines = hits.map((hit) => `${hit.line},${hit.grade}\n`);
  const href = URL.createObjectURL(new Blob([data.opening, ...lines], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: data.name }).click();
}

const moveHit = (by) => select(hits[hits.indexOf(current) + by]);
const moveQuery = (by) => select(data.queries[data.queries.indexOf(current?.query) + by]?.hits[0]);
const actions = {
  arrowdown: () => moveHit(1),
  arrowup: () => moveHit(-1),
  arrowright: () => moveQuery(1),
  arrowleft: () => moveQuery(-1),
  backspace: () => grade(current, ""),
  m: () => current.card.querySelector("details").toggleAttribute("open"),
  s: save,
};
for (const value of "0123") actions[value] = () => grade(current, value);

addEventListener("keydown", (event) => {
  const action = actions[event.key.toLowerCase()];
  // A key that is held down must not grade hits that nobody has read.
  const isHeldGrade = event.repeat && !event.key.startsWith("Arrow");
  if (!action || !current || isHeldGrade || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
byId("previous").addEventListener("click", () => moveQuery(-1));
byId("next").addEventListener("click", () => moveQuery(1));
byId("save").addEventListener("click", save);

// Another tab has graded something.
addEventListener("storage", () => {
  loadGrades();
  current?.query.hits.forEach(showGrade);
  showCount();
});

// On paper there is no next query, so all are shown.
addEventListener("beforeprint", () => {
  byId("query").hidden = true;
  byId("hits").replaceChildren();
  for (const query of data.queries) {
    const heading = Object.assign(document.createElement("p"), { className: "query", textContent: query.text });
    byId("hits").append(heading, ...query.hits.map(cardOf));
  }
});
addEventListener("afterprint", () => {
  byId("query").hidden = false;
  if (current) showQuery(current.query);
  select(current);
});

loadGrades();
showCount();
select(hits.find((hit) => hit.grade === "") ?? hits[0]);
