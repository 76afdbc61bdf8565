// Charts over a series' entries, which lie evenly along x. The y axis is logarithmic.
const pathOf = (places) => places.map(([x, y], i) => `${i ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
const dotsOf = (places) => places.map(([x, y]) => `M${x.toFixed(1)} ${y.toFixed(1)}h0`).join("");
const medianOf = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const changeClass = (ratio) => (ratio > 1 ? "worse" : "better");

// Outliers would flatten the rest, so they are drawn at the edge. The range always covers `kept`.
function valueRange(values, kept) {
  const sorted = Float64Array.from(values, Math.log).sort();
  const at = (share) => sorted[Math.round(share * (sorted.length - 1))] ?? 0;
  const reach = 1.5 * (at(0.9) - at(0.1));
  let [low, high] = [Math.max(at(0), at(0.1) - reach), Math.min(at(1), at(0.9) + reach)];
  for (const value of kept) [low, high] = [Math.min(low, Math.log(value)), Math.max(high, Math.log(value))];
  const pad = Math.max(0.08 * (high - low), 0.02 - (high - low) / 2);
  return [low - pad, high + pad];
}

function roundValues(low, high) {
  if (high / low > 8) {
    const powers = Array.from({ length: 40 }, (_, i) => 10 ** (i - 20));
    return powers.flatMap((power) => (high / low > 300 ? [power] : [power, 2 * power, 5 * power])).filter((value) => value > low && value < high);
  }
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= (high - low) / 6);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

function sparkline(series) {
  const points = series.points.length ? series.points : series.links;
  if (!points.length) return "";
  // With enough points, plot medians of three or more, so that no outlier makes a spike.
  const count = points.length < 45 ? points.length : Math.min(Math.floor(points.length / 3), 80);
  const values = Array.from({ length: count }, (_, i) =>
    medianOf(points.slice(Math.floor((i * points.length) / count), Math.floor(((i + 1) * points.length) / count)).map((point) => point.value)));
  const [low, high] = valueRange(values, series.steps.flatMap((step) => [step.before, step.after]));
  const x = (share) => 2 + 156 * share;
  const y = (value) => Math.min(29, Math.max(1, (30 * (high - Math.log(value))) / (high - low)));
  const line = count > 1 ? values.map((value, i) => [x(i / (count - 1)), y(value)]) : [[x(0.45), 15], [x(0.55), 15]];
  return svg("svg", { class: "spark", viewBox: "0 0 160 30", preserveAspectRatio: "none", "aria-hidden": "true" },
    series.steps.map((step) => {
      const share = (points.findIndex((point) => point.entry === step.entry) - 0.5) / (points.length - 1);
      return svg("path", { class: changeClass(step.after / step.before), d: `M${x(share)} 0v30` });
    }),
    svg("path", { d: pathOf(line) }));
}

class Chart {
  // `shown` lists the entries along x. `points` are those that the pointer can pick.
  constructor({ shown, points, range, valueText, describe, label }) {
    Object.assign(this, { shown, points, range, describe, labelled: [[], []] });
    this.width = Math.max(320, document.getElementById("detail").clientWidth);
    [this.height, this.left, this.top, this.bottom] = [290, 64, 30, 256];
    this.ranks = new Map(shown.map((entry, rank) => [entry, rank]));
    this.spacing = (this.width - this.left - 8) / shown.length;
    this.root = svg("svg", { class: "plot", viewBox: `0 0 ${this.width} ${this.height}`, role: "img", "aria-label": label, tabindex: 0 });
    this.tip = html("div", { class: "tip", hidden: "", "aria-live": "polite" });
    this.node = html("div", { class: "frame" }, this.root, this.tip);
    this.drawAxes(valueText);
    this.listen();
  }

  x(entry) { return this.left + (this.ranks.get(entry) + 0.5) * this.spacing; }
  // Returns the x halfway between this entry and the one before.
  edge(entry) { return this.x(entry) - this.spacing / 2; }
  y(value) {
    const [low, high] = this.range;
    return this.top + (this.bottom - this.top) * Math.min(1, Math.max(0, (high - Math.log(value)) / (high - low)));
  }
  add(tag, attributes, ...children) { return this.root.appendChild(svg(tag, attributes, ...children)); }

  drawAxes(valueText) {
    for (const value of roundValues(...this.range.map(Math.exp))) {
      this.add("path", { class: "grid", d: `M${this.left} ${this.y(value)}H${this.width}` });
      this.add("text", { x: this.left - 6, y: this.y(value) + 4, "text-anchor": "end" }, valueText(value));
    }
    const every = Math.ceil(110 / this.spacing);
    for (const entry of this.shown.filter((each, rank) => rank % every === every >> 1)) {
      const x = Math.min(this.x(entry), this.width - 40);
      this.add("text", { x, y: this.bottom + 15, "text-anchor": "middle" }, shortCommit(entries[entry].commit).slice(0, 14));
      this.add("text", { x, y: this.bottom + 28, "text-anchor": "middle" }, dateText(entry));
    }
  }

  drawDots() {
    this.add("path", { class: `dots ${this.spacing < 4 ? "crowded" : ""}`, d: dotsOf(this.points.map((point) => [this.x(point.entry), this.y(point.value)])) });
  }

  // A label that would run into an earlier one of its row is left out.
  drawRule(entry, kind, text, row = 0) {
    if (!this.ranks.has(entry)) return;
    const x = this.edge(entry);
    const fits = this.labelled[row].every((other) => Math.abs(x - other) > 46);
    if (fits) this.labelled[row].push(x);
    this.add("g", { class: kind },
      svg("path", { class: "rule", d: `M${x} ${this.top - 4}V${this.bottom}` }),
      fits && svg("text", { class: "label", x: Math.min(x, this.width - 24), y: this.top - 8 - 12 * row, "text-anchor": "middle" }, text));
  }

  pick(point) {
    this.picked = point;
    this.cursor?.remove();
    this.tip.hidden = !point;
    if (!point) return;
    const [x, y] = [this.x(point.entry), this.y(point.value)];
    this.cursor = this.add("circle", { class: "cursor", cx: x, cy: y, r: 6 });
    this.tip.textContent = this.describe(point);
    const onLeft = x < this.width / 2;
    Object.assign(this.tip.style, { top: `${Math.min(y + 12, this.bottom - 50)}px`, left: onLeft ? `${x + 12}px` : "", right: onLeft ? "" : `${this.width - x + 12}px` });
  }

  openPicked() {
    const href = this.picked && commitAddress(entries[this.picked.entry].commit);
    if (href) window.open(href, "_blank", "noopener");
  }

  listen() {
    const xOf = (event) => {
      const box = this.root.getBoundingClientRect();
      return ((event.clientX - box.left) * this.width) / box.width;
    };
    const entryAt = (x) => this.shown[Math.min(this.shown.length - 1, Math.max(0, Math.floor((x - this.left) / this.spacing)))];
    const nearest = (x) => this.points.reduce((best, point) => (Math.abs(this.x(point.entry) - x) < Math.abs(this.x(best.entry) - x) ? point : best), this.points[0]);
    let start = null;
    let brush = null;
    const endDrag = () => {
      brush?.remove();
      [start, brush] = [null, null];
    };
    this.root.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      start = xOf(event);
      this.root.setPointerCapture(event.pointerId);
      this.pick(nearest(start));
    });
    this.root.addEventListener("pointermove", (event) => {
      const x = xOf(event);
      this.pick(nearest(x));
      if (start === null || Math.abs(x - start) < 5) return;
      brush ??= this.add("rect", { class: "brush", y: this.top, height: this.bottom - this.top });
      fill(brush, { x: Math.min(x, start), width: Math.abs(x - start) }, []);
    });
    this.root.addEventListener("pointerup", (event) => {
      if (brush) {
        const [from, to] = [start, xOf(event)].sort((a, b) => a - b).map((x) => entries[entryAt(x)].id);
        location.hash = addressWith({ from, to });
      } else if (start !== null && event.pointerType === "mouse") {
        this.openPicked();
      }
      endDrag();
    });
    this.root.addEventListener("pointercancel", endDrag);
    this.root.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.pick(null));
    this.root.addEventListener("keydown", (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (move) this.pick(this.points[this.points.indexOf(this.picked) + move] ?? this.points.at(move > 0 ? 0 : -1));
      if (event.key === "Enter") this.openPicked();
    });
  }
}

function timesChart(series, shown) {
  const inView = new Set(shown);
  const points = series.points.filter((point) => inView.has(point.entry));
  // A level ends where the timing method changes.
  const periodOf = (entry) => series.marks.filter((mark) => mark.changes_method && mark.entry <= entry).length;
  const lines = [...new Set(series.steps.map((step) => periodOf(step.entry)))].map((period) => {
    const steps = series.steps.filter((step) => periodOf(step.entry) === period);
    const levelAt = (entry) => steps.findLast((step) => step.entry <= entry)?.after ?? steps[0].before;
    return points.filter((point) => periodOf(point.entry) === period).map((point) => ({ entry: point.entry, level: levelAt(point.entry) }));
  }).filter((line) => line.length);
  const range = valueRange(points.map((point) => point.value), [...new Set(lines.flat().map((each) => each.level)), ...points.slice(-1).map((point) => point.value)]);
  const chart = new Chart({
    shown, points, range, label: "The best time of each stored run",
    valueText: (value) => timeText(value, range[1] - range[0] < 0.08 ? 4 : 3),
    describe: (point) => [timeText(point.value), entryText(point.entry), series.marks.find((mark) => mark.entry === point.entry)?.text].filter(Boolean).join("\n"),
  });
  chart.drawDots();
  for (const point of points.filter((each) => entries[each.entry].busy)) chart.add("circle", { class: "busy", cx: chart.x(point.entry), cy: chart.y(point.value), r: 3.5 });
  for (const line of lines) {
    const corners = line.flatMap(({ entry, level }, i) => (level === line[i - 1]?.level ? [] : [line[i - 1]?.level ?? level, level].map((each) => [chart.edge(entry), chart.y(each)])));
    chart.add("path", { class: "line level", d: pathOf([...corners, [chart.x(line.at(-1).entry), chart.y(line.at(-1).level)]]) });
  }
  const size = (step) => Math.abs(Math.log(step.after / step.before));
  for (const step of [...series.steps].sort((a, b) => size(b) - size(a))) chart.drawRule(step.entry, changeClass(step.after / step.before), changeText(step.after / step.before));
  for (const mark of series.marks) chart.drawRule(mark.entry, "mark", mark.changes_method ? "method" : "build", 1);
  for (const entry of series.failures.filter((each) => inView.has(each)))
    chart.add("text", { class: "label worse", x: chart.x(entry), y: chart.bottom, "text-anchor": "middle" }, "×");
  return chart.node;
}

function chainChart(series, shown) {
  const inView = new Set(shown);
  const points = series.links.filter((link) => inView.has(link.entry));
  const chart = new Chart({
    shown, points, label: "The chained ratios of the stored gates", valueText: changeText,
    range: valueRange([1], points.flatMap((link) => [link.low, link.high])),
    describe: (link) => `${changeText(link.value)} in its chain (${changeText(link.low)} to ${changeText(link.high)})\n` +
      `${changeText(link.own)} against ${shortCommit(entries[link.entry].base)}\n${entryText(link.entry)}`,
  });
  let [area, line] = ["", ""];
  for (const link of points) {
    const parent = series.links[link.parent];
    const from = parent ?? (link.startsChain ? { value: 1, low: 1, high: 1 } : link);
    const [x0, x1] = [inView.has(parent?.entry) ? chart.x(parent.entry) : chart.edge(link.entry), chart.x(link.entry)];
    area += `${pathOf([[x0, chart.y(from.high)], [x1, chart.y(link.high)], [x1, chart.y(link.low)], [x0, chart.y(from.low)]])}Z`;
    line += pathOf([[x0, chart.y(from.value)], [x1, chart.y(link.value)]]);
    if (link.startsChain && link !== series.links[0]) chart.drawRule(link.entry, "gap", "gap");
  }
  chart.add("path", { class: "area", d: area });
  chart.add("path", { class: "line", d: line });
  chart.drawDots();
  return chart.node;
}
