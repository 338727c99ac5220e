// Back may bring a page out of memory as it was left: with the next query typed over its results.

addEventListener("pageshow", ({ persisted }) => {
  if (persisted) document.getElementById("search").reset();
});
