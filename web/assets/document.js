// Goes from mark to mark without loading the page again, as the same links do without this script.

const tour = document.getElementById("tour");
const marks = document.querySelectorAll(".text mark");

// Not every browser scrolls to `autofocus`. After Back or a reload, the reader's own place stands.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  document.getElementById("match")?.scrollIntoView({ block: "center" });
}

tour?.addEventListener("click", (event) => {
  const step = Number(event.target.dataset.step);
  const counter = tour.querySelector("b");
  const [first, total] = [Number(tour.dataset.first), Number(tour.dataset.total)];
  const around = (at) => ((at - 1 + total) % total) + 1;
  const at = around(Number(counter.textContent) + step);
  const mark = marks[at - first];
  if (!mark || event.ctrlKey || event.metaKey) return;
  event.preventDefault();

  document.getElementById("match").removeAttribute("id");
  mark.id = "match";
  mark.scrollIntoView({ block: "center" });
  counter.textContent = at;
  for (const link of tour.querySelectorAll("a")) {
    link.href = address(link.href, around(at + Number(link.dataset.step)));
  }
  history.replaceState(null, "", address(location.href, at));
});

function address(href, at) {
  const url = new URL(href);
  url.searchParams.set("at", at);
  return url;
}
