// Draws the report from the JSON that HTMLReport.cpp describes. The user's text
// only ever becomes text nodes and titles, never markup.
"use strict";

const report = JSON.parse(document.getElementById("data").textContent);
const { profile, graph, functions } = report;
const $ = (selector) => document.querySelector(selector);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function section(id, ...children) {
  const element = document.getElementById(id);
  element.hidden = false;
  element.append(...children);
  $("nav").append(make("a", { href: "#" + id }, element.querySelector("h2").textContent));
}

const quiet = (text) => make("p", { className: "quiet" }, text);
const sum = (items, value) => items.reduce((total, item) => total + (value(item) ?? 0), 0);
const percent = (share) => (100 * share).toFixed(1) + "%";
const integer = new Intl.NumberFormat("en", { maximumFractionDigits: 0 }).format;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 }).format;
const describeFunction = (f) => (f.signature ? `${f.name}\n${f.signature}` : f.name);
const fileOf = (f) => report.files[f.file] ?? "";

function seconds(value) {
  const [scale, unit] = [[1, "s"], [1e3, "ms"], [1e6, "µs"]].find(([s]) => value * s >= 1) ?? [1e9, "ns"];
  return value ? `${Number((value * scale).toPrecision(3))} ${unit}` : "0";
}
const callsTitle = graph.unit === "samples" ? "Calls seen" : "Calls";
const cost = graph.unit === "seconds" ? seconds : compact;

//===-- Tables ------------------------------------------------------------===//

// A column has a title, the value that it sorts by, and a way to fill a cell.
const textColumn = (title, value, show = value) => ({
  title, value, className: "text",
  fill(cell, row) {
    cell.append(show(row));
    cell.title = value(row);
  },
});
const numberColumn = (title, value, format = integer) => ({
  title, className: "number", value: (row) => value(row) ?? -Infinity,
  fill: (cell, row) => cell.append(value(row) === undefined ? "" : format(value(row))),
});
function shareColumn(title, share) {
  const column = numberColumn(title, share, percent);
  return {
    ...column,
    fill(cell, row) {
      column.fill(cell, row);
      cell.classList.add("bar");
      cell.style.setProperty("--share", percent(share(row) ?? 0));
    },
  };
}
function link(f) {
  const onclick = () => showFunction(f);
  return make("a", { href: "#hot", onclick }, f.name);
}
const functionColumn = (title, of) => textColumn(title, (row) => describeFunction(of(row)), (row) => link(of(row)));
const fileColumn = textColumn("File", fileOf, (f) => fileOf(f).replace(/.*\//, ""));

// Sorted by the first column at first. However many rows there are, only a
// page of them is in the document.
function table(columns, allRows) {
  const pageSize = 100;
  const body = make("tbody");
  const more = make("button", { className: "more", onclick: addPage });
  const filter = make("input", { type: "search", placeholder: "Filter", oninput: update });
  const headings = columns.map((column) =>
    make("th", { className: column.className }, make("button", { onclick: () => sortBy(column) }, column.title)));
  let rows, key, descending;

  function addPage() {
    for (const row of rows.slice(body.rows.length, body.rows.length + pageSize)) {
      const line = body.insertRow();
      for (const column of columns)
        column.fill(Object.assign(line.insertCell(), { className: column.className }), row);
    }
    more.hidden = body.rows.length === rows.length;
    more.textContent = `Show more (${integer(rows.length - body.rows.length)} left)`;
  }
  function update() {
    const wanted = filter.value.toLowerCase();
    const texts = columns.filter((column) => column.className === "text");
    const sign = descending ? -1 : 1;
    rows = allRows
      .filter((row) => !wanted || texts.some((column) => column.value(row).toLowerCase().includes(wanted)))
      .map((row) => [key.value(row), row])
      .sort(([a], [b]) => (a < b ? -sign : a > b ? sign : 0))
      .map(([, row]) => row);
    body.replaceChildren();
    addPage();
  }
  function sortBy(column) {
    descending = column === key ? !descending : column.className === "number";
    key = column;
    headings.forEach((heading, i) => {
      heading.ariaSort = columns[i] !== key ? null : descending ? "descending" : "ascending";
    });
    update();
  }

  sortBy(columns[0]);
  filter.hidden = allRows.length < 15;
  const head = make("thead", {}, make("tr", {}, ...headings));
  return make("div", {}, filter, make("div", { className: "scroll" }, make("table", {}, head, body), more));
}

//===-- Functions ---------------------------------------------------------===//

const totalWeight = sum(functions, (f) => f.weight);
const totalCost = sum(functions, (f) => f.self);
const shareOf = (value, total) => (value === undefined ? undefined : value / (total || 1));
const hasCounters = profile?.unit === "counts";

function sourceListing({ first, lines, counts, missing }) {
  const byLine = new Map(counts);
  const most = Math.max(1, ...byLine.values());
  const body = make("tbody");
  lines.forEach((text, i) => {
    const count = byLine.get(first + i);
    if (missing && count === undefined)
      return;
    const row = make("tr", { className: count === 0 ? "cold" : count === most ? "hottest" : "" },
      make("td", { className: "number" }, count === undefined ? "" : compact(count)),
      make("td", { className: "number quiet" }, first + i),
      make("td", {}, text));
    if (count)
      row.style.background = `rgb(252 141 89 / ${0.08 + 0.52 * Math.sqrt(count / most)})`;
    body.append(row);
  });
  return make("div", { className: "scroll source" }, make("table", {}, body));
}

function callList(title, calls, other) {
  const columns = [
    ...(calls.some((call) => call.cost) ? [numberColumn("Cost", (call) => call.cost, cost)] : []),
    numberColumn(callsTitle, (call) => call.count || undefined),
    functionColumn("Function", (call) => functions[other(call)]),
  ];
  return make("details", { hidden: !calls.length },
    make("summary", {}, `${title} (${calls.length})`), table(columns, calls));
}

function showFunction(f) {
  const index = functions.indexOf(f);
  const facts = [
    fileOf(f) && `${fileOf(f)}:${f.line}`,
    f.counters && `${f.reached} of ${f.counters} counters reached`,
    f.source?.missing && "the source file was not found",
  ];
  const why = profile?.hasBinaries
    ? "Source is shown for the hottest functions that have line tables."
    : "To see source, pass a profile and --training-binary.";
  $("#detail").replaceChildren(
    make("h3", {}, f.signature ?? f.name),
    quiet(facts.filter(Boolean).join(" · ")),
    f.source ? sourceListing(f.source) : quiet(why),
    f.source && hasCounters ? quiet("A line shows its busiest counted path; 0 is a path that never ran.") : "",
    callList("Callers", graph.calls.filter((call) => call.to === index), (call) => call.from),
    callList("Callees", graph.calls.filter((call) => call.from === index), (call) => call.to));
  const hottest = $("#detail .hottest");
  if (hottest)
    $("#detail .source").scrollTop = hottest.offsetTop - 180;
}

function showHotFunctions() {
  const columns = [];
  if (profile)
    columns.push(
      shareColumn("Share", (f) => shareOf(f.weight, totalWeight)),
      numberColumn(hasCounters ? "Counts" : "Samples", (f) => f.weight, compact));
  if (graph.isTrace)
    columns.push(
      shareColumn("Time", (f) => shareOf(f.self, totalCost)),
      numberColumn("Self", (f) => f.self, cost));
  if (graph.unit !== "counts")
    columns.push(
      numberColumn("Total", (f) => f.total, cost),
      numberColumn(callsTitle, (f) => f.calls || undefined, compact));
  columns.push(functionColumn("Function", (f) => f));

  const ran = functions.filter((f) => f.weight || f.total || f.calls);
  section("hot");
  $("#hot .list").append(table(columns, ran));
  if (ran.length)
    showFunction(ran.reduce((a, b) => (columns[0].value(b) > columns[0].value(a) ? b : a)));
}

//===-- Graphs ------------------------------------------------------------===//

function showFlameGraph() {
  if (!graph.stacks.length)
    return;
  const root = { name: "all", total: 0, children: [] };
  const frames = graph.stacks.map(([, f, self]) => ({ name: functions[f].name, total: self, children: [] }));
  for (let i = frames.length; i--;) {
    const parent = frames[i].parent = frames[graph.stacks[i][0]] ?? root;
    parent.total += frames[i].total;
    parent.children.push(frames[i]);
  }

  const area = $("#flame .frames");
  function zoom(focus) {
    area.replaceChildren();
    let deepest = 0;
    const draw = (frame, left, width, depth) => {
      const hue = [...frame.name.slice(-24)].reduce((h, c) => (h * 31 + c.codePointAt(0)) % 997, 0) % 40;
      const title = `${frame.name}\n${cost(frame.total)} (${percent(frame.total / root.total)})`;
      const box = make("button", { title, onclick: () => zoom(frame) }, frame.name);
      Object.assign(box.style, {
        left: `${100 * left}%`, width: `${100 * width}%`, top: `${18 * depth}px`,
        background: `hsl(${8 + hue} 95% 76%)`,
      });
      area.append(box);
      deepest = Math.max(deepest, depth);
    };
    const callers = [];
    for (let frame = focus.parent; frame; frame = frame.parent)
      callers.push(frame);
    callers.reverse().forEach((frame, depth) => draw(frame, 0, 1, depth));

    const pending = [[focus, 0, callers.length]];
    while (pending.length) {
      let [frame, left, depth] = pending.pop();
      draw(frame, left, frame.total / focus.total, depth);
      for (const child of frame.children.sort((a, b) => b.total - a.total)) {
        if (child.total <= focus.total / 1000)
          break;
        pending.push([child, left, depth + 1]);
        left += child.total / focus.total;
      }
    }
    area.style.height = `${18 * (deepest + 1)}px`;
  }
  section("flame");
  zoom(root);
}

function showCallGraph() {
  if (!graph.calls.length)
    return;
  if (!graph.svg)
    return section("graph", quiet("Graphviz was not found when this report was written. Each function above lists its callers and callees."));
  const svg = new DOMParser().parseFromString(graph.svg, "image/svg+xml").documentElement;
  svg.querySelectorAll(".graph > title, .edge title").forEach((title) => title.remove());
  for (const node of svg.querySelectorAll(".node")) {
    const title = node.querySelector("title");
    const f = functions[title.textContent];
    title.textContent = describeFunction(f);
    node.onclick = () => {
      showFunction(f);
      $("#hot").scrollIntoView();
    };
  }
  section("graph", quiet(graph.unit === "counts"
    ? "The hottest functions, with their share of all counts. Counters give numbers for indirect calls only; direct calls are dashed."
    : "The hottest functions, with their own share and their share with their callees."), svg);
}

//===-- What training saw, and did not ------------------------------------===//

function showValueSites(id, field, title, describe) {
  const sites = functions.flatMap((f) =>
    (f[field] ?? []).map((values) => ({ f, values, count: sum(values, ([, count]) => count) })));
  const summary = (site) =>
    site.values.map(([value, count]) => `${describe(value)} ${percent(count / site.count)}`).join(", ");
  if (sites.length)
    section(id, table([
      numberColumn("Count", (site) => site.count),
      functionColumn("In", (site) => site.f),
      shareColumn("Dominant", (site) => site.values[0][1] / site.count),
      textColumn(title, summary),
    ], sites));
}

// The profile runtime keeps sizes up to 8 and powers of two exactly. Any other
// size stands for the range up to the next power of two.
function describeSize(size) {
  if (size > 512)
    return "over 512 B";
  return size > 8 && Number.isInteger(Math.log2(size - 1)) ? `${size}–${2 * size - 3} B` : `${size} B`;
}

const profiled = functions.filter((f) => f.weight !== undefined);
const unreached = profiled.filter((f) => !f.weight);

function showUnreached() {
  if (!unreached.length)
    return;
  const files = new Map();
  for (const f of profiled) {
    if (!files.has(f.file))
      files.set(f.file, { name: fileOf(f) || "(unknown)", all: 0, missed: 0 });
    files.get(f.file).all++;
    files.get(f.file).missed += !f.weight;
  }
  const name = (f) => (f.uncounted ? "* " : "") + f.name;
  section("unreached",
    quiet(hasCounters
      ? "Training never ran these, so they are optimized as cold code." +
        (unreached.some((f) => f.uncounted) ? " Those with * may have run inlined in a caller, where they are not counted." : "")
      : "No sample fell in these: they ran briefly or not at all."),
    make("div", { className: "split" },
      table([
        ...(hasCounters ? [numberColumn("Counters", (f) => f.counters)] : []),
        textColumn("Function", describeFunction, name), fileColumn,
      ], unreached),
      table([
        numberColumn("Missed", (file) => file.missed),
        shareColumn("Of its functions", (file) => file.missed / file.all),
        textColumn("File", (file) => file.name),
      ], [...files.values()].filter((file) => file.missed))));
}

const stale = functions.filter((f) => f.stale);

function showStale() {
  if (stale.length)
    section("stale", table([
      shareColumn("Share", (f) => shareOf(f.weight, totalWeight)), functionColumn("Function", (f) => f), fileColumn,
    ], stale));
}

//===-- The outcome -------------------------------------------------------===//

function card(title, figure, note, className = "") {
  $("#cards").append(make("div", { className: "card" },
    make("span", { className: "quiet" }, title), make("strong", { className }, figure),
    make("span", { className: "quiet" }, note)));
}

function showComparison() {
  const c = report.comparison;
  if (!c)
    return;
  const times = (ratio) => ratio.toFixed(3) + "×";
  const verdict = c.low > 1 ? "good" : c.high < 1 ? "bad" : "";
  card(verdict ? "Speed-up" : "Speed-up: within the noise", times(c.speedup),
    `95% interval ${times(c.low)} to ${times(c.high)}\n` +
    `${seconds(c.before)} → ${seconds(c.after)} of ${c.paired ? "CPU" : "wall"} time, ${c.pairs} pairs`, verdict);
}

function showSizes() {
  const kib = (bytes) => (bytes / 1024).toFixed(1) + " KiB";
  const [plain, optimized] = ["plain", "optimized"].map((build) => report.sizes.filter((size) => size.build === build));
  const [before, after] = [plain, optimized].map((sizes) => sum(sizes, (size) => size.code));
  if (plain.length && plain.length === optimized.length)
    card("Code size", (after > before ? "+" : "") + percent(after / before - 1), `${kib(before)} → ${kib(after)}`);
  if (report.sizes.length)
    section("sizes", table([
      textColumn("File", (size) => size.name), textColumn("Build", (size) => size.build),
      numberColumn("Code", (size) => size.code, kib), numberColumn("Data", (size) => size.data, kib),
      numberColumn("On disk", (size) => size.file, kib),
    ], report.sizes));
}

function showCoverage() {
  // Without the binary, a sample profile does not know what it lacks.
  if (profiled.length && (hasCounters || profile.hasBinaries)) {
    const reached = profiled.length - unreached.length;
    card(hasCounters ? "Functions reached" : "Functions sampled", percent(reached / profiled.length),
      `${integer(reached)} of ${integer(profiled.length)}`);
  }
  if (profile?.checkedStale)
    card("Stale", percent(shareOf(sum(stale, (f) => f.weight), totalWeight)),
      `of the profile's ${profile.unit}; functions changed or gone: ${integer(stale.length)}`, stale.length ? "bad" : "");
}

document.title = `${report.title} – llvm-pgo report`;
$("h1").textContent = report.title;
$("#inputs").textContent = report.inputs.join(" · ");
showComparison();
showHotFunctions();
showFlameGraph();
showCallGraph();
showValueSites("indirect", "indirect", "Targets", (f) => functions[f]?.name ?? "(not in the profile)");
showValueSites("memory", "sizes", "Sizes", describeSize);
showUnreached();
showStale();
showSizes();
showCoverage();
