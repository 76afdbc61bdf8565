// The overview, and the page of one series.
const byId = (id) => document.getElementById(id);

function latestText(seconds, series) {
  if (series.failsNow) return html("span", { class: "failed" }, "failed");
  if (series.unmeasured) return html("span", { class: "quiet" }, "not measured");
  return timeText(seconds) + (entries[series.points.at(-1).entry].busy ? " (busy)" : "");
}

const columns = {
  Series: { key: (series) => `${series.variant} ${series.case}`, cell: (series) => [seriesLink(series), html("br", {}), html("span", { class: "quiet" }, seriesNote(series))] },
  Trend: { cell: sparkline },
  Latest: { key: (series) => (series.failsNow || series.unmeasured ? Number.MAX_VALUE : series.points.at(-1)?.value), text: latestText },
  "Last step": { key: (series) => series.steps.at(-1) && series.steps.at(-1).after / series.steps.at(-1).before, text: (ratio) => html("span", { class: changeClass(ratio) }, changeText(ratio)) },
  "Chained gates": { key: (series) => series.links.at(-1)?.value, text: changeText },
  Runs: { key: (series) => series.points.length, text: String },
  Newest: { key: (series) => series.newest, text: dateText },
};

function heading(name, column, sortedBy, descending) {
  const cell = html("th", { class: column.text ? "number" : "" }, column.key ? html("button", {}, name) : name);
  if (name === sortedBy) cell.setAttribute("aria-sort", descending ? "descending" : "ascending");
  cell.querySelector("button")?.addEventListener("click", () => (location.hash = addressWith({ sort: name, down: name === sortedBy && !descending ? 1 : null })));
  return cell;
}

function seriesRow(series) {
  return html("tr", {}, Object.values(columns).map((column) =>
    column.cell ? html("td", {}, column.cell(series)) : html("td", { class: "number" }, column.key(series) !== undefined && column.text(column.key(series), series))));
}

function showOverview(notice) {
  const query = address().get("q") ?? "";
  if (byId("search").value !== query) byId("search").value = query;
  const words = query.toLowerCase().split(/\s+/);
  const matches = (series) => words.every((word) => series.words.includes(word));

  byId("findings").replaceChildren(html("div", {}, notice && html("p", { class: "banner doubt" }, notice), findingSections(matches)));

  const sortedBy = address().get("sort");
  const descending = address().has("down");
  const found = data.series.filter(matches);
  const key = Object.hasOwn(columns, sortedBy) && columns[sortedBy].key;
  const order = (a, b) => (typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b);
  // Series without a value stay last in either direction.
  if (key) found.sort((a, b) => (key(a) === undefined) - (key(b) === undefined) || (descending ? -1 : 1) * order(key(a) ?? 0, key(b) ?? 0));
  const mostRows = Number(address().get("rows")) || 250;
  byId("headings").replaceChildren(...Object.entries(columns).map(([name, column]) => heading(name, column, sortedBy, descending)));
  byId("rows").replaceChildren(...found.slice(0, mostRows).map(seriesRow));
  byId("more-rows").replaceChildren(moreLink(found.length, mostRows, "rows") || (found.length ? "" : "No series matches."));
}

function showSeries(series) {
  const all = [...new Set([...series.points.map((point) => point.entry), ...series.links.map((link) => link.entry), ...series.failures])].sort((a, b) => a - b);
  const [from, to] = ["from", "to"].map((name) => entries.findIndex((entry) => entry.id === address().get(name)));
  const zoomed = all.filter((entry) => entry >= from && (to < 0 || entry <= to));
  const shown = zoomed.length ? zoomed : all;
  const others = data.series.filter((other) => other !== series && other.variant === series.variant && other.case === series.case);
  const identity = (each) => (each.checked ? `${each.place} · revision ${each.revision} · input ${each.input} · ${each.cache} cache` : `${each.place} · unchecked`);
  const section = (title, ...children) => html("section", {}, html("h3", {}, title), ...children);
  const note = (text) => html("p", { class: "quiet" }, text);
  byId("detail").replaceChildren(html("div", {},
    html("a", { href: "#" }, "← All series"),
    html("h2", {}, series.variant, " ", html("span", { class: "quiet" }, series.case)),
    note(identity(series)),
    !series.checked && html("p", { class: "banner doubt" }, "These times come from Google Benchmark, or from a suite without a reference. No output was checked against a reference."),
    groupsOf((each) => each === series).map((group) => groupBanner(group, false)),
    !series.canTell && series.points.length > 0 && note("There are too few runs to tell whether its time has changed."),
    html("p", { class: "quiet" }, `Drag across a chart to zoom${commitAddress("any") ? ", and click a point for its commit" : ""}. `,
      shown.length < all.length && html("a", { id: "zoom-out", href: addressWith({ from: null, to: null }) }, "Show all of it again")),
    series.points.length > 0 && section(`Best time of ${counted(series.points.length, "run")}`, timesChart(series, shown),
      note("On a shared runner these times mostly show noise. A step only suggests a change, so confirm it with the gate. Outliers are drawn at the edge, a ring is a run on a busy machine, and a × is a failed result.")),
    series.links.length > 0 && section(`Chained ratios of ${counted(series.links.length, "gate")}`, chainChart(series, shown),
      note("The product of the paired ratios, with its 95% interval. Where a gate's base was not the candidate of an earlier gate, there is a gap, and the chain starts again from 0.")),
    series.marks.length > 0 && section("Changes of compiler, library or timing method",
      html("ul", {}, series.marks.map((mark) => html("li", {}, commitLink(entries[mark.entry].commit), `, ${dateText(mark.entry)}: ${mark.text}`)))),
    others.length > 0 && section("The same case on another machine, branch, input or revision",
      html("ul", {}, others.map((other) => html("li", {}, html("a", { href: `#series=${other.id}` }, identity(other))))))));
}

function show() {
  const wanted = address().get("series");
  const series = data.series.find((each) => each.id === wanted);
  if (byId("detail").hidden === Boolean(series)) window.scrollTo(0, 0);
  byId("overview").hidden = Boolean(series);
  byId("detail").hidden = !series;
  document.title = series ? `${series.variant} · pixbench history` : "pixbench history";
  if (series) showSeries(series);
  else showOverview(wanted && "The series in this address is not in this store.");
}

byId("extent").textContent = entries.length
  ? `${data.series.length} series from ${counted(entries.length, "file")}, ${dateText(0)} to ${dateText(entries.length - 1)}${severalPlaces || !data.series.length ? "" : ` · ${data.series[0].place}`}`
  : "The store is empty.";
byId("search").addEventListener("input", () => location.replace(addressWith({ q: byId("search").value, series: null })));
window.addEventListener("hashchange", show);
window.addEventListener("resize", () => byId("detail").hidden || show());
show();
