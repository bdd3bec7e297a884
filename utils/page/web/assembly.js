
const getSourceTexts =
    once(() => new Map(
             unpack(data.lines).map(line => [toPosition(line), line.source])));

function makeInstructions(code) {
  const instructions = unpack(code);
  const heaviest = largest(instructions, each => each.samples);
  const rows = instructions.flatMap(
      each => [each.line > 0 &&
                   make("tr", {}, make("td", {colspan : 2}),
                        make("td.code.faint", {},
                             make("code", {},
                                  `${formatPlace(each)}  ${
                                      visible(getSourceTexts()
                                                  .get(toPosition(each))
                                                  ?.trim())}`))),
               make("tr", {style : toHeat(each.samples, heaviest)},
                    make("td", {},
                         each.samples ? formatShare(each.samples, code.samples)
                                      : ""),
                    make("td.faint", {}, each.offset.toString(16)),
                    make("td.code", {},
                         make("code", {}, `    ${visible(each.text)}`))),
  ]);
  return make("table", {}, make("tbody", {}, rows));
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
