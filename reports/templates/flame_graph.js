// A click on a frame zooms to it, and a second click zooms out. The page is complete without this.
for (const graph of document.querySelectorAll(".flame")) {
  const value = (element, name) => Number(element.style.getPropertyValue(name));
  let zoomed = null;
  graph.addEventListener("click", ({ target }) => {
    zoomed = target === graph || target === zoomed ? null : target;
    const [from, span] = zoomed ? [value(zoomed, "--start"), value(zoomed, "--share")] : [0, 1];
    graph.style.setProperty("--from", from);
    graph.style.setProperty("--span", span);
    for (const frame of graph.children) {
      const start = value(frame, "--start");
      const overlap = Math.min(start + value(frame, "--share"), from + span) - Math.max(start, from);
      frame.hidden = overlap < span / 1000;
    }
  });
}
