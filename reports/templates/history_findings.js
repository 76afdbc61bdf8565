// The findings, as the overview and the page of one series show them.
const seriesLink = (series) => html("a", { href: `#series=${series.id}` }, series.variant);
const severalPlaces = new Set(data.series.map((series) => series.place)).size > 1;
const seriesNote = (series) => [series.case, severalPlaces && series.place, !series.checked && "unchecked"].filter(Boolean).join(" · ");

const moreLink = (count, limit, name) => count > limit && html("a", { href: addressWith({ [name]: limit * 4 }) }, `Show more of the ${count}`);

const commandTitles = { replay: "Show it again", confirm: "Confirm it with the gate", bisect: "Find the commit" };
// The other sections need nobody's attention, so they start closed.
const sectionTones = { "Failing now": "bad", "No longer measured": "doubt", Regressions: "bad", "Changes of the machine": "doubt", "Too early to tell": "doubt" };

function findingItem(finding, withName) {
  const series = data.series[finding.series];
  return html("li", {},
    html("strong", { class: "change" }, finding.label), " ",
    withName && [seriesLink(series), " ", html("span", { class: "quiet" }, seriesNote(series)), html("br", {})],
    html("span", { class: "evidence" }, finding.sentence),
    finding.commands.map(({ name, text }) =>
      html("details", withName ? {} : { open: "" }, html("summary", {}, commandTitles[name]), html("pre", { class: "command" }, text))));
}

function groupBanner(group, withName) {
  const list = (findings) => html("ul", {}, findings.map((each) => findingItem(each, withName)));
  const others = html("details", {}, html("summary", {}, `${group.findings.length - 3} more series`));
  others.addEventListener("toggle", () => others.append(list(group.findings.slice(3))), { once: true });
  const commit = entries[group.entry].commit;
  return html("div", { class: `banner incident ${sectionTones[group.section] ?? "calm"}` },
    html("b", {}, group.title), html("span", { class: "quiet" }, ` · ${dateText(group.entry)} · `,
      commitAddress(commit) && [commitLink(commit), " · "], "ID ", html("code", {}, group.id)),
    list(group.findings.slice(0, 3)), group.findings.length > 3 && others);
}

const groupsOf = (matches) =>
  data.groups.map((group) => ({ ...group, findings: group.findings.filter((each) => matches(data.series[each.series])) })).filter((group) => group.findings.length);

function findingSections(matches) {
  const groups = groupsOf(matches);
  return [...new Set(groups.map((group) => group.section))].map((title) => {
    const own = groups.filter((group) => group.section === title);
    const name = title.toLowerCase().replaceAll(" ", "-");
    const most = Number(address().get(name)) || 5;
    const body = [...own.slice(0, most).map((group) => groupBanner(group, true)), moreLink(own.length, most, name)];
    if (sectionTones[title]) return html("section", { id: name }, html("h2", {}, title), body);
    return html("details", address().has(name) ? { id: name, open: "" } : { id: name }, html("summary", {}, `${title} (${own.length})`), body);
  });
}
