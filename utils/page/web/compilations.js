
const PHASE_COLOURS =
    [ "#e8930c", "#3b82e6", "#d9548f", "#2fae8c", "#8b6be0", "#a3a12c" ];

/** Its place in the run, with a part for each phase's self time. */
function makeCompileBar(row, getColour) {
  const parts = Object.entries(row.phases);
  if (row.total_ns > row.self_ns)
    parts.push([ "callees", row.total_ns - row.self_ns ]);
  const percent = ns => `${100 * ns / summary.wall_ns}%`;
  const list = entries =>
      entries.map(([ name, ns ]) => `${visible(name)}: ${formatTime(ns)}`);
  const title =
      [...list(parts), ...list(Object.entries(row.passes).slice(0, 8)) ].join(
          "\n");
  const pieces = parts.map(
      ([ name, ns ]) =>
          make("", {style : `flex: ${ns}; background: ${getColour(name)}`}));
  return make(".track", {title},
              make(".bar", {
                style : `margin-left: ${percent(row.start_ns)}; width: ${
                    percent(row.total_ns)}`
              },
                   pieces));
}

function describeCompilation(row) {
  // For programs that know no other field, the reason may repeat its
  // neighbours.
  const whys = [...new Set(
      [ row.cause, row.reason, row.cache_reason ].filter(Boolean)) ];
  const isRepeated = why =>
      whys.some(other => other !== why && other.includes(why));
  const notes = [
    row.part, ...whys.filter(why => !isRepeated(why)),
    row.error && `failed: ${row.error}`
  ].filter(Boolean);
  return make("", {style : `padding-left: ${14 * Math.min(row.depth, 8)}px`},
              make("span.name", {}, makeName(row)),
              row.cache && row.cache !== "off" &&
                  make("span.tag", {}, `cache ${visible(row.cache)}`),
              make("p.note", {}, visible(notes.join("; "))));
}

const compilationsView = {
  title : "Compilations",
  isPresent : data.compilations.rows.length > 0,
  make() {
    const rows = unpack(data.compilations);
    const phases = [...new Set(rows.flatMap(row => Object.keys(row.phases))) ];
    const getColour = name =>
        PHASE_COLOURS[phases.indexOf(name) % PHASE_COLOURS.length] ??
        "var(--other)";
    const keys =
        [...phases, ...(rows.some(row => row.depth) ? [ "callees" ] : []) ];
    const columns = [
      {
        heading : "Function",
        field : "name",
        kind : "text",
        show : describeCompilation
      },
      timeColumn("Start", "start_ns"),
      timeColumn("Total", "total_ns"),
      timeColumn("Self", "self_ns"),
      {
        heading : `The run, from 0 to ${formatTime(summary.wall_ns)}`,
        kind : "chart wide",
        show : row => makeCompileBar(row, getColour)
      },
    ];
    return make("", {},
                make(".strip", {},
                     make("span.end", {}, "Each bar is divided by phase:"),
                     keys.map(name => makeKey(getColour(name), visible(name)))),
                makeTable("Compilations", columns, rows.filter(matchesSearch),
                          {field : "start_ns", ascending : true}));
  },
};
