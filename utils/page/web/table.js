
const PAGE_ROWS = 200;

/** By a table's name, so that its order outlasts a change of view. */
const orders = new Map();

function compareValues(a, b) {
  return typeof a === "string" ? a.localeCompare(b) : a - b;
}

/**
 * A column has a heading, a function that shows a row, and optionally a field
 * to sort by and a class. Rows come a page at a time. After each sort,
 * `arrange` may put them in an order of its own.
 */
function makeTable(name, columns, rows,
                   {field, ascending = false, arrange = sorted => sorted},
                   decorate = () => {}) {
  if (!rows.length)
    return make("p.empty", {},
                state.search ? "No name matches the search."
                             : "Nothing was recorded.");
  const order = orders.get(name) ?? {field, ascending};
  orders.set(name, order);
  const body = make("tbody", {});
  const more =
      make("button.more", {type : "button", onclick : () => addPage()});

  function addPage() {
    for (const row of rows.slice(body.rows.length,
                                 body.rows.length + PAGE_ROWS)) {
      const cells =
          columns.map(column => make("td", {class : column.kind ?? null},
                                     column.show(row)));
      decorate(body.appendChild(make("tr", {}, cells)), row);
    }
    const left = rows.length - body.rows.length;
    more.hidden = !left;
    more.textContent = `Show more of the other ${formatCount(left)}`;
  }

  const headings = columns.map(column => {
    const onclick = () => {
      order.ascending =
          order.field === column.field
              ? !order.ascending
              : column.kind === "text" || column.field === "start_ns";
      order.field = column.field;
      sort();
    };
    const label = column.field ? make("button", {type : "button", onclick},
                                      column.heading)
                               : column.heading;
    return make("th", {scope : "col", class : column.kind ? "text" : null},
                label);
  });

  function sort() {
    const sign = order.ascending ? 1 : -1;
    rows.sort((first, second) => {
      const [a, b] = [ first[order.field], second[order.field] ];
      return a === null || b === null ? (a === null) - (b === null)
                                      : sign * compareValues(a, b);
    });
    rows = arrange(rows);
    columns.forEach((column, i) => {
      if (column.field === order.field)
        headings[i].setAttribute("aria-sort",
                                 order.ascending ? "ascending" : "descending");
      else
        headings[i].removeAttribute("aria-sort");
    });
    body.replaceChildren();
    addPage();
  }

  sort();
  return make("", {},
              make("table", {"aria-label" : name},
                   make("thead", {}, make("tr", {}, headings)), body),
              more);
}

const timeColumn = (heading, field) =>
    ({heading, field, show : row => formatTime(row[field])});
const countColumn = (heading, field) => ({
  heading,
  field,
  show : row => row[field] === null ? "" : formatCount(row[field])
});
