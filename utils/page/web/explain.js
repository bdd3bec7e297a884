
const toPosition = ({file, line}) => `${line} ${file}`;
const getLoops = once(() => groupBy(unpack(data.loops), toPosition));
const getFindings = once(() => groupBy(unpack(data.findings), toPosition));

/**
 * As in "maths 85%". A line's own code goes without saying, and a few samples
 * say little.
 */
function makeMadeOf({made_of, time_ns}) {
  return Object.entries(made_of ?? {})
      .filter(([ work, ns ]) =>
                  work !== "own" && ns >= Math.max(time_ns / 10, 20e6))
      .sort((a, b) => b[1] - a[1])
      .map(([ work, ns ]) => make(
               "span.tag", {},
               `${work.replace("_", " ")} ${Math.round(100 * ns / time_ns)}%`));
}

function makeLoopNote(loop) {
  const time = formatTime(loop.time_ns, toMark(true, loop.few_samples));
  const share = Math.round(100 * loop.vector_share);
  return make("p.note.loop", {}, `Loop: ${time}, ${share}% in vector code.`,
              loop.reason && ` Why: ${visible(loop.reason)}.`,
              loop.not_inlined &&
                  ` Not inlined: ${visible(loop.not_inlined)}.`);
}

/** What stands under a line of the source: its loops, and its findings. */
function makeLineNotes(line) {
  const at = byPosition => byPosition.get(toPosition(line)) ?? [];
  return [
    ...at(getLoops()).filter(loop => loop.name === line.name).map(makeLoopNote),
    ...at(getFindings()).map(makeFinding),
  ];
}
