// Keeps the tokens in step with the text. The server renders them, as it does without this script.

const TYPING_PAUSE_MS = 60;
// Safari throws after 100 history changes in 10 seconds.
const ADDRESS_PAUSE_MS = 400;

const form = document.getElementById("playground");
const analyses = document.getElementById("analyses");
const language = document.getElementById("language");
let timer;
let request;

async function refresh() {
  const url = `?${new URLSearchParams(new FormData(form))}`;
  request = new AbortController();
  const { signal } = request;
  try {
    const response = await fetch(url, { signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    analyses.replaceChildren(...page.getElementById("analyses").children);
    language.href = page.getElementById("language").getAttribute("href");
    timer = setTimeout(() => history.replaceState(null, "", url), ADDRESS_PAUSE_MS);
  } catch {
    if (!signal.aborted) showFailure();
  }
}

function showFailure() {
  const notice = document.createElement("p");
  notice.className = "notice";
  notice.setAttribute("role", "alert");
  notice.textContent = form.dataset.failure;
  analyses.replaceChildren(notice);
}

// Dropping the request before keeps a slow answer from overwriting a newer one.
function cancel() {
  clearTimeout(timer);
  request?.abort();
}

function schedule() {
  cancel();
  timer = setTimeout(refresh, TYPING_PAUSE_MS);
}

// While an input method composes, the field holds pinyin that nobody wants analysed.
// Browsers differ on whether `input` follows `compositionend`, so either will do.
form.addEventListener("compositionstart", cancel);
form.addEventListener("compositionend", schedule);
form.addEventListener("input", (event) => {
  if (!event.isComposing) schedule();
});

function lightOverlaps(pointed) {
  const [start, end] = [Number(pointed?.dataset.start), Number(pointed?.dataset.end)];
  for (const token of analyses.querySelectorAll(".token")) {
    const overlaps = Number(token.dataset.start) < end && start < Number(token.dataset.end);
    token.classList.toggle("lit", overlaps);
  }
}

document.addEventListener("pointerover", (event) => lightOverlaps(event.target.closest(".token")));

form.querySelector("button").hidden = true;
