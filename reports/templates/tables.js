// Adds sorting and filtering to the tables. The page is complete without this script.
for (const results of document.querySelectorAll(".results")) {
  const body = results.querySelector("tbody");
  const headings = [...results.querySelectorAll("th")];
  const filter = results.querySelector("input");

  filter.hidden = false;
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const row of body.rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
  });

  headings.forEach((heading, column) => {
    const numeric = heading.classList.contains("number");
    const keyOf = (row) => (numeric ? row.cells[column]?.dataset.value : row.cells[column]?.textContent);
    const order = (a, b) => (numeric ? a - b : a.localeCompare(b, "en", { numeric: true }));
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      // Rows without a value stay last in either direction.
      const rows = [...body.rows];
      const valued = rows.filter(keyOf).sort((a, b) => sign * order(keyOf(a), keyOf(b)));
      body.append(...valued, ...rows.filter((row) => !keyOf(row)));
    });
  });
}

// A table that is wider than the screen can then be scrolled with the arrow keys.
for (const region of document.querySelectorAll(".scroll")) {
  region.tabIndex = 0;
  region.setAttribute("role", "region");
  region.setAttribute("aria-label", region.closest("section")?.querySelector("h2")?.textContent ?? "Table");
}
