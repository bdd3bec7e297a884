
const SHOWN_LISTINGS = 50;

const toHeat = (weight, heaviest) =>
    `background: rgb(var(--heat) / ${0.4 * Math.sqrt(weight / heaviest)})`;

function makeListing(lines, getWeight, heaviest) {
  const jittedNs = summary.jitted_ns + summary.background_jitted_ns;
  const hasTimes = lines[0].time_ns !== null;
  const hasCounts = lines.some(line => line.count !== null);
  const headings = [
    ...(hasTimes ? [ "Time", "Share" ] : []), ...(hasCounts ? [ "Count" ] : []),
    "Line"
  ];
  const makeRow = line => {
    const time = formatTime(line.time_ns, toMark(true, line.few_samples));
    const cells = [
      ...(hasTimes ? [ line.samples && time, line.samples && formatShare(line.time_ns, jittedNs) ] : []),
      ...(hasCounts ? [ line.count !== null && formatCount(line.count) ] : []),
    ];
    return make("tr", {style : toHeat(getWeight(line), heaviest)},
                cells.map(text => make("td", {}, text || "")),
                make("td.faint", {}, line.line),
                make("td.code", {}, make("code", {}, visible(line.source)),
                     makeMadeOf(line)));
  };
  const rows = lines.flatMap(line => {
    const notes = makeLineNotes(line);
    return [
      makeRow(line),
      notes.length > 0 &&
          make("tr.notes", {}, make("td", {colspan : headings.length}),
               make("td.code", {}, notes)),
    ];
  });
  const head = make(
      "thead", {},
      make("tr", {}, headings.map(text => make("th", {scope : "col"}, text)),
           make("th", {})));
  return make(".listing", {},
              make(".strip", {},
                   make("b.name", {style : "color: var(--text)"},
                        visible(lines[0].name)),
                   visible(lines[0].file),
                   lines[0].partial && make("span.tag", {}, "partial")),
              make("table", {}, head, make("tbody", {}, rows)));
}

const sourceView = {
  title : "Source",
  isPresent : data.lines.rows.length > 0,
  make() {
    const lines = unpack(data.lines);
    const getWeight = line => line.time_ns ?? line.count ?? 0;
    const listings = [
      ...groupBy(lines.filter(matchesSearch), line => line.listing).values()
    ];
    listings.sort((a, b) => sum(b, getWeight) - sum(a, getWeight));
    const heaviest = largest(lines, getWeight);
    const left = listings.length - SHOWN_LISTINGS;
    return make(
        "", {},
        listings.slice(0, SHOWN_LISTINGS)
            .map(each => makeListing(each, getWeight, heaviest)),
        !listings.length && make("p.empty", {}, "No name matches the search."),
        left > 0 &&
            make("p.empty", {},
                 `Search to see the other ${formatCount(left)} functions.`));
  },
};
