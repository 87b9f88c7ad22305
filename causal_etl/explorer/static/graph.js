// What drives a thing and what it affects, as ribbons that flow from left to right. The table has a row for each ribbon.

const ROW_HEIGHT = 38;
const GAP = 20;

export function graph(figure, colour) {
  const narrow = figure.clientWidth < 520;
  const labelWidth = narrow ? 84 : 140;
  const label = { color: colour("text"), fontSize: narrow ? 11 : 13, width: labelWidth, overflow: "break", lineHeight: narrow ? 12 : 15 };
  const rows = [...figure.querySelectorAll("tbody tr")];
  const sides = ["left", "right"].filter((side) => rows.some((row) => row.dataset.side === side));
  const centre = {
    name: "centre",
    text: figure.dataset.centre,
    says: figure.dataset.centre,
    cursor: "default",
    itemStyle: { color: colour("accent") },
    label: {
      ...label,
      position: sides.length > 1 ? "top" : { left: "right", right: "left" }[sides[0]],
      fontWeight: 700,
      ...(sides.length > 1 && { width: undefined, padding: [6, 10], borderRadius: 8, backgroundColor: colour("accent"), color: colour("card") }),
    },
  };

  const nodes = new Map();
  const links = rows.map((row) => {
    const { side, colour: fill, says } = row.dataset;
    const [page, quotes] = row.querySelectorAll("a");
    const name = `${side} ${page.pathname}`;
    const text = page.textContent;
    nodes.set(name, { name, text, side, says: `Go to ${text}`, link: () => page, label: { ...label, position: side } });
    const [source, target] = side === "left" ? [name, centre.name] : [centre.name, name];
    return { source, target, value: Number(quotes.dataset.stories), says, link: () => quotes, lineStyle: { color: colour(fill) } };
  });

  const counts = sides.map((side) => [...nodes.values()].filter((node) => node.side === side).length);
  const totals = sides.map((side) => links.reduce((sum, link, place) => sum + (rows[place].dataset.side === side ? link.value : 0), 0));
  const inner = 20 + ROW_HEIGHT * Math.max(...counts);
  // The layout hangs every column from the top. `scale` is its pixels for a story, which the fullest column sets.
  const scale = Math.min(...sides.map((_, side) => (inner - GAP * (counts[side] - 1)) / totals[side]));
  centre.localY = (1 - (scale * Math.max(...totals)) / inner) / 2;
  return {
    height: inner + 54,
    series: {
      type: "sankey",
      data: [centre, ...nodes.values()],
      links,
      top: 34,
      bottom: 20,
      left: labelWidth + 8,
      right: labelWidth + 8,
      nodeWidth: 8,
      nodeGap: GAP,
      draggable: false,
      layoutIterations: 0, // keeps the table's order
      label: { formatter: ({ data }) => data.text },
      itemStyle: { color: colour("quiet"), borderRadius: 3 },
      lineStyle: { opacity: 0.65 },
      emphasis: { lineStyle: { opacity: 0.95 } },
    },
  };
}
