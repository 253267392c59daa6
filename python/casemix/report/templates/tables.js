// A click on a heading sorts by its column. Cells without a value go last either way.
for (const table of document.querySelectorAll("table.sortable")) {
  const headings = table.tHead.querySelectorAll("th");
  for (const heading of headings) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => {
      const isNumber = heading.classList.contains("number");
      const ascending = heading.ariaSort ? heading.ariaSort === "descending" : !isNumber;
      const valueOf = (row) => row.cells[heading.cellIndex].dataset.value ?? row.cells[heading.cellIndex].textContent;
      const compare = isNumber ? (a, b) => a - b : new Intl.Collator("en", { numeric: true }).compare;
      const rows = [...table.tBodies[0].rows].map((row) => [valueOf(row).trim(), row]);
      rows.sort(([a], [b]) => (a === "") - (b === "") || (ascending ? compare(a, b) : compare(b, a)));
      table.tBodies[0].append(...rows.map(([, row]) => row));
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = ascending ? "ascending" : "descending";
    });
  }
}

document.querySelector("#hospitals input")?.addEventListener("input", ({ target }) => {
  for (const row of document.querySelectorAll("#hospitals tbody tr")) {
    row.hidden = !row.cells[0].textContent.toLowerCase().includes(target.value.trim().toLowerCase());
  }
});
