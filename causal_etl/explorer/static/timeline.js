// Stories over time, as stacked columns. The table has a row for each period and a column for each series.

export function timeline(figure, colour) {
  const rows = [...figure.querySelectorAll("tbody tr")];
  const periods = rows.map((row) => row.cells[0].textContent);
  const text = { color: colour("quiet"), fontSize: 11 };

  const series = [...figure.querySelectorAll("th[data-colour]")].map(({ textContent: name, dataset, cellIndex }) => ({
    name,
    type: "bar",
    stack: "stories",
    barMaxWidth: 36,
    barCategoryGap: "22%",
    color: colour(dataset.colour),
    itemStyle: { borderRadius: 1.5 },
    data: rows.map((row, place) => {
      const link = row.cells[cellIndex].querySelector("a");
      if (!link) return null;
      const value = link.dataset.stories * (dataset.below ? -1 : 1);
      return { value, says: `${periods[place]}, ${name}: ${link.title}`, link: () => link };
    }),
  }));

  const legendRows = Math.ceil((series.length * 105) / figure.clientWidth);
  return {
    height: (figure.closest(".overview") ? 260 : 210) + 22 * legendRows,
    series,
    grid: { top: 10, right: 4, bottom: 34 + 22 * legendRows, left: 4 },
    legend: { bottom: 0, left: 0, icon: "roundRect", itemWidth: 10, itemHeight: 10, textStyle: { ...text, fontSize: 12 } },
    xAxis: {
      type: "category",
      data: periods,
      axisLabel: { ...text, hideOverlap: true, interval: Math.ceil((periods.length * 100) / figure.clientWidth) - 1 },
      axisLine: { lineStyle: { color: colour("flat-fill") } },
      axisTick: { show: false },
    },
    yAxis: {
      minInterval: 1,
      splitNumber: 3,
      axisLabel: { ...text, formatter: (value) => Math.abs(value).toLocaleString("en") },
      splitLine: { lineStyle: { color: colour("line") } },
    },
  };
}
