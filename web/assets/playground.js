// Keeps the tokens in step with the text. The server renders them, as it does without this script.

const TYPING_PAUSE_MS = 60;
// Until then the old tokens are only dimmed, or the page would flicker at every key.
const SLOW_MS = 400;
const PATIENCE_MS = 15_000;
// Safari throws after 100 history changes in 10 seconds.
const ADDRESS_PAUSE_MS = 400;

const form = document.getElementById("playground");
const button = form.querySelector("button");
const analyses = document.getElementById("analyses");
const details = document.getElementById("details");
const language = document.getElementById("language");
let timer;
let slowTimer;
let request;

async function refresh() {
  const url = `?${new URLSearchParams(new FormData(form))}`;
  request = new AbortController();
  const { signal } = request;
  try {
    const response = await fetch(url, { signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    settle(page.getElementById("analyses").children);
    language.href = page.getElementById("language").getAttribute("href");
    timer = setTimeout(() => history.replaceState(null, "", url), ADDRESS_PAUSE_MS);
  } catch {
    if (signal.aborted) return;
    settle([notice(form.dataset.failure, "alert")]);
    button.hidden = false;
  }
}

function notice(text, role) {
  return Object.assign(document.createElement("p"), { className: "notice", role, textContent: text });
}

// Shows what belongs to the text as it now stands.
function settle(elements) {
  clearTimeout(slowTimer);
  slowTimer = undefined;
  analyses.replaceChildren(...elements);
  analyses.ariaBusy = null;
  button.hidden = true;
  for (const first of analyses.querySelectorAll(".token:first-child")) first.tabIndex = 0;
}

// Dropping the request before keeps a slow answer from overwriting a newer one.
function outdate() {
  clearTimeout(timer);
  request?.abort();
  select(null);
  analyses.ariaBusy = "true";
}

function schedule() {
  outdate();
  slowTimer ??= setTimeout(() => analyses.replaceChildren(notice(form.dataset.waiting, "status")), SLOW_MS);
  timer = setTimeout(refresh, TYPING_PAUSE_MS);
}

// While an input method composes, the field holds pinyin that nobody wants analysed.
// Browsers differ on whether `input` follows `compositionend`, so either will do.
form.addEventListener("compositionstart", outdate);
form.addEventListener("compositionend", schedule);
form.addEventListener("input", (event) => {
  if (!event.isComposing) schedule();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  schedule();
});

// Lights the tokens that overlap this one, and describes it in the bar that stays in view.
function select(chosen) {
  const [start, end] = [Number(chosen?.dataset.start), Number(chosen?.dataset.end)];
  for (const token of analyses.querySelectorAll(".token")) {
    const overlaps = Number(token.dataset.start) < end && start < Number(token.dataset.end);
    token.classList.toggle("lit", overlaps);
  }
  details.hidden = !chosen;
  if (!chosen) return;
  const { analyzer } = chosen.closest("[data-analyzer]").dataset;
  const { source, position } = chosen.dataset;
  const values = [analyzer, chosen.textContent, source, `${start}..${end}`, position];
  details.querySelectorAll("dd").forEach((field, place) => (field.textContent = values[place]));
}

for (const type of ["pointermove", "pointerdown", "focusin"]) {
  analyses.addEventListener(type, ({ target }) => {
    if (target.matches(".token") && !analyses.ariaBusy) select(target);
  });
}

// Each analyzer is one stop for Tab, and the arrow keys move among its tokens.
analyses.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key === "Escape") select(null);
  const next = {
    ArrowLeft: target.previousElementSibling,
    ArrowRight: target.nextElementSibling,
    Home: target.parentElement.firstElementChild,
    End: target.parentElement.lastElementChild,
  }[event.key];
  if (!next || event.altKey || event.metaKey || !target.matches(".token")) return;
  event.preventDefault();
  target.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
});

settle(analyses.children);
// What was typed before this script had loaded has not been analysed.
if (form.text.value !== form.text.defaultValue) schedule();
