"use strict";

// The profile's text only ever becomes text nodes, so none of it can run.
function make(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name || "div");
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on"))
      element[key] = value;
    else if (value !== null)
      element.setAttribute(key, value);
  }
  element.append(...children.flat().filter(child => child || child === 0));
  return element;
}

const byId = id => document.getElementById(id);

function unpack({fields, rows}) {
  return rows.map((cells, index) => {
    const row = {index};
    fields.forEach((field, i) => row[field] = cells[i]);
    return row;
  });
}

function once(compute) {
  let result;
  return () => result ??= compute();
}

function groupBy(items, getKey) {
  const groups = new Map();
  for (const item of items) {
    const key = getKey(item);
    groups.has(key) ? groups.get(key).push(item) : groups.set(key, [ item ]);
  }
  return groups;
}

const sum = (items, get) => items.reduce((total, item) => total + get(item), 0);
const largest = (items, get) =>
    items.reduce((most, item) => Math.max(most, get(item)), 1);

const data = JSON.parse(byId("data").textContent);
const [summary] = unpack(data.summary);

const state = {
  view : 0,
  bySignature : false,
  isUnfolded : false,
  search : "",
  chosen : null
};

/** The tables have 0 for what was not measured, so that they add up. */
function blankUnmeasured(row, firstCompileNs) {
  if (!row.compile_measured)
    row.compile_ns = firstCompileNs || null;
  if (!row.time_measured)
    row.total_ns = row.self_ns = row.boxing_ns = row.dispatch_ns =
        row.allocations = row.live_bytes = null;
}

const groupings = [ data.functions, data.signatures ].map(
    packed => once(() => {
      const rows = unpack(packed.table);
      rows.forEach((row, i) => {
        row.kind = packed.kinds[i];
        blankUnmeasured(row, packed.first_compile_ns[i]);
      });
      const edges = unpack(packed.edges);
      return {
        rows,
        tree : unpack(packed.tree),
        wholeNs : sum(rows, row => row.self_ns),
        callers : groupBy(edges, edge => edge.callee),
        callees : groupBy(edges, edge => edge.caller),
      };
    }));
const getGrouping = () => groupings[Number(state.bySignature)]();

/** Spells out what would be invisible, or would reorder the text around it. */
function visible(text) {
  return (text ?? "")
      .replace(/[\0-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, c => {
        const code = c.charCodeAt(0).toString(16);
        return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
      });
}

function formatTime(ns, mark = 0) {
  if (ns === null)
    return "";
  if (ns === 0 && !mark)
    return "–";
  const units = [ "ns", "µs", "ms", "s" ];
  while (ns >= 999.5 && units.length > 1) {
    ns /= 1000;
    units.shift();
  }
  const decimals = units[0] === "ns" ? 0 : (ns < 9.995) + (ns < 99.95);
  return `${"~".repeat(mark)}${ns.toFixed(decimals)} ${units[0]}`;
}

const toMark = (estimated, fewSamples) =>
    estimated ? 1 + Boolean(fewSamples) : 0;
const formatTotal = row =>
    formatTime(row.total_ns, toMark(row.estimated, row.few_samples));
const formatSelf = row =>
    formatTime(row.self_ns, toMark(row.self_estimated, row.self_few_samples));
const formatCompile = row =>
    (row.compile_ns && !row.compile_measured ? "≥" : "") +
    formatTime(row.compile_ns);
/** Nearly every call that takes the lock waits for a few nanoseconds. */
const waitsForGil = row => row.gil_wait_ns > row.self_ns / 100;
const formatGilWait = row =>
    formatTime(row.gil_wait_ns, toMark(row.self_estimated));
const formatCount = count =>
    count === null ? "?" : count.toLocaleString("en-US");
const formatShare = (part, whole) =>
    `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;

function formatCalls(row) {
  return row.calls === null && row.calls_seen
             ? `≥${formatCount(row.calls_seen)}`
             : formatCount(row.calls);
}

function formatSignature({signature}) {
  return visible(!signature || signature.startsWith("(") ? signature
                                                         : ` [${signature}]`);
}

const formatName = row => visible(row.name) + formatSignature(row);

/** Names mostly differ at their ends, so the middle goes. */
function shorten(text, room) {
  const head = Math.floor(room / 3);
  return text.length > room
             ? `${text.slice(0, head)}…${text.slice(head + 1 - room)}`
             : text;
}

function formatPlace({file, line}) {
  return file ? visible(file.slice(file.lastIndexOf("/") + 1)) +
                    (line ? `:${line}` : "")
              : "";
}

function matchesSearch(row) {
  return !state.search || formatName(row).toLowerCase().includes(state.search);
}

const makeKey = (colour, label) => make(
    "span", {}, make("span.key", {style : `background: ${colour}`}), label);

function makeBar(part, whole, colour) {
  return make(".bar", {
    style :
        `width: ${100 * part / whole}%; background: ${part ? colour : "none"}`
  });
}

function makeName(row) {
  const signature = formatSignature(row);
  return [
    visible(row.name),
    make("span.faint", {title : signature.length > 80 ? signature : null},
         shorten(signature, 80))
  ];
}
