
const getSourceTexts =
    once(() => new Map(
             unpack(data.lines).map(line => [toPosition(line), line.source])));

/**
 * The instructions that are far from any sample are left out, unless
 * `isWhole`.
 */
function makeInstructions(code, isWhole) {
  const CONTEXT = 8;
  const all = unpack(code);
  const heaviest = largest(all, each => each.samples);
  const makeNote = (...children) => make("tr", {}, make("td", {colspan : 2}),
                                         make("td.code.faint", {}, children));
  const showWhole = () => table.replaceWith(makeInstructions(code, true));

  const rows = [];
  let position = {}, wasShown = true;
  for (const each of all) {
    const isShown = isWhole || all.slice(Math.max(each.index - CONTEXT, 0),
                                         each.index + CONTEXT)
                                   .some(near => near.samples);
    if (each.line !== undefined)
      position = each;
    if (!isShown && wasShown)
      rows.push(makeNote(
          make("button.name", {type : "button", onclick : showWhole}, "…")));
    if (isShown && position.line && (position === each || !wasShown)) {
      const source = getSourceTexts().get(toPosition(position))?.trim();
      rows.push(makeNote(
          make("code", {}, `${formatPlace(position)}  ${visible(source)}`)));
    }
    if (isShown)
      rows.push(make(
          "tr", {style : toHeat(each.samples, heaviest)},
          make("td", {},
               each.samples ? formatShare(each.samples, code.samples) : ""),
          make("td.faint", {}, `0x${each.offset.toString(16)}`),
          make("td.code", {}, make("code", {}, `    ${visible(each.text)}`))));
    wasShown = isShown;
  }
  const table = make("table", {}, make("tbody", {}, rows));
  return table;
}

/**
 * A function may have thousands of instructions, so they wait until it opens.
 */
function makeCode(code, index) {
  const ontoggle = ({target}) => {
    if (target.children.length === 1)
      target.append(makeInstructions(code));
  };
  return make(
      "details.listing", {ontoggle, open : index ? null : ""},
      make("summary", {}, make("span.name", {}, makeName(code)),
           make("span.tag", {}, `${formatCount(code.samples)} samples`)));
}

const assemblyView = {
  title : "Assembly",
  isPresent : data.assembly.length > 0,
  make() {
    const shown = data.assembly.filter(matchesSearch);
    return make("", {}, shown.map(makeCode),
                !shown.length &&
                    make("p.empty", {}, "No name matches the search."));
  },
};
