// Decodes the page's data, and formats its values. Text enters the page only as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const entries = data.entries;

for (const series of data.series) {
  const packed = series.points;
  series.points = [];
  for (let i = 0, entry = 0, level = 0; i < packed.length; i += 2) {
    entry += packed[i];
    level += packed[i + 1];
    series.points.push({ entry, value: Math.exp(level / data.units) });
  }
  series.links = series.links.map(([entry, parent, own, total, margin, startsChain]) => ({
    entry,
    parent,
    startsChain,
    own: Math.exp(own / data.units),
    value: Math.exp(total / data.units),
    low: Math.exp((total - margin) / data.units),
    high: Math.exp((total + margin) / data.units),
  }));
  series.place = `${series.machine} · ${series.branch || "no branch"}`;
  series.words = `${series.variant} ${series.case} ${series.place} ${series.checked ? "" : "unchecked"}`.toLowerCase();
  series.newest = Math.max(series.points.at(-1)?.entry ?? 0, series.links.at(-1)?.entry ?? 0, series.failures.at(-1) ?? 0);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function timeText(seconds, digits = 3) {
  const [scale, unit] = [[1, "s"], [1e3, "ms"], [1e6, "µs"]].find(([each]) => seconds * each >= 0.9995) ?? [1e9, "ns"];
  const value = seconds * scale;
  return `${value >= 10 ** digits ? value.toFixed(0) : value.toPrecision(digits)} ${unit}`;
}
const changeText = (ratio) => `${ratio < 1 ? "-" : "+"}${Math.abs(100 * (ratio - 1)).toFixed(ratio < 2 ? 1 : 0)}%`;
const dateText = (entry) => (entries[entry].time ? new Date(entries[entry].time * 1000).toISOString().slice(0, 10) : "no date");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const shortCommit = (commit) => (/^[0-9a-f]+$/.test(commit) ? commit.slice(0, 10) : commit);
const entryText = (entry) =>
  `${shortCommit(entries[entry].commit) || "no commit"}${entries[entry].dirty ? " with uncommitted changes" : ""}, ${dateText(entry)}` +
  `${entries[entry].busy ? ", on a busy machine" : ""}${entries[entry].abandoned ? ", no longer on the branch" : ""}`;

function commitAddress(commit) {
  const usable = commit && /^https?:\/\//i.test(data.commitUrl);
  return usable ? data.commitUrl.replace("{}", () => encodeURIComponent(commit.toWellFormed?.() ?? commit)) : null;
}

function commitLink(commit) {
  const href = commitAddress(commit);
  return href ? html("a", { href, class: "commit" }, shortCommit(commit)) : shortCommit(commit) || "no commit";
}

// The URL holds the whole state of a view, so that any view can be shared.
const address = () => new URLSearchParams(location.hash.slice(1));

function addressWith(changes) {
  const next = address();
  for (const [name, value] of Object.entries(changes)) value ? next.set(name, value) : next.delete(name);
  return `#${next}`;
}
