
const SHOWN_EDGES = 8;

function makeFunctionLink(row) {
  return make(
      "button.name",
      {type : "button", title : formatPlace(row), onclick : () => choose(row)},
      makeName(row));
}

function makeEdges(heading, edges = [], end) {
  const {rows} = getGrouping();
  const sorted = [...edges ].sort((a, b) => b.total_ns - a.total_ns);
  const items = sorted.slice(0, SHOWN_EDGES).map(edge => {
    const other = rows[edge[end]];
    // The first call holds a recursive one's time.
    const time = edge.total_ns || !edge.calls
                     ? formatTime(edge.total_ns, toMark(edge.estimated))
                     : "recursive";
    return make(".edge", {},
                other ? makeFunctionLink(other)
                      : make("span.faint", {}, "uncompiled code"),
                make("span.note", {},
                     `${formatCount(edge.calls)} call${
                         edge.calls === 1 ? "" : "s"} · ${time}`),
                makeBar(edge.total_ns,
                        Math.max(state.chosen.total_ns, edge.total_ns, 1),
                        "var(--run)"));
  });
  if (sorted.length > SHOWN_EDGES)
    items.push(make("p.note", {},
                    `and ${formatCount(sorted.length - SHOWN_EDGES)} more`));
  return make("", {"data-edges" : end}, make("h3", {}, heading),
              items.length ? items : make("p.note", {}, "None with a probe."));
}

function showDetails() {
  const row = state.chosen;
  const {callers, callees} = getGrouping();
  const figures = [
    [ "Total", formatTotal(row) ],
    [ "Self", formatSelf(row) ],
    [ "Calls", formatCalls(row) ],
    [ "Compile", formatCompile(row) ],
  ].map(([ label, value ]) => make(".figure", {}, label, make("b", {}, value)));
  const costs = [
    row.boxing_ns &&
        `boxing ${formatTime(row.boxing_ns, toMark(row.boxing_estimated))}`,
    waitsForGil(row) && `waiting for the GIL ${formatGilWait(row)}`,
    row.dispatch_ns && `dispatch ${formatTime(row.dispatch_ns)}`,
    row.allocations && `${formatCount(row.allocations)} allocations`,
    row.skipped && `skipped: ${visible(row.skipped)}`,
  ].filter(Boolean);

  const details = byId("details");
  const hadFocus = details.contains(document.activeElement);
  details.replaceChildren(
      make("p.name", {tabindex : -1}, makeName(row)),
      make("p.note", {title : visible(row.file)}, formatPlace(row) || row.kind),
      make(".figures", {}, figures), make("p.note", {}, costs.join(" · ")),
      makeEdges("Callers", callers.get(row.index), "caller"),
      makeEdges("Callees", callees.get(row.index), "callee"));
  if (hadFocus)
    details.firstChild.focus();
}

function choose(row) {
  state.chosen = row;
  for (const line of document.querySelectorAll("tr[data-row]"))
    line.classList.toggle("chosen", Number(line.dataset.row) === row.index);
  showDetails();
}
