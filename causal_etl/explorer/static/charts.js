// Draws each chart from the table under it, which holds the same numbers and links for keyboards and screen readers.
// A click on a chart presses the table's link.

import { graph } from "./graph.js";
import { timeline } from "./timeline.js";

const KINDS = { graph, timeline };
const charts = new Map(); // by figure

export async function drawCharts(part) {
  const figures = part.querySelectorAll("[data-chart]");
  if (!figures.length) return;
  const echarts = await import("./vendor/echarts.esm.min.js");
  for (const [figure, chart] of charts) {
    if (figure.isConnected) continue;
    resizing.unobserve(figure);
    chart.dispose();
    charts.delete(figure);
  }
  for (const figure of figures) {
    if (charts.has(figure) || !figure.isConnected) continue;
    const chart = echarts.init(figure.querySelector(".plot"), null, { renderer: "svg" });
    chart.on("click", ({ data }) => data.link?.().click());
    charts.set(figure, chart);
    resizing.observe(figure); // which draws it
  }
}

function draw(figure) {
  const chart = charts.get(figure);
  const { height = 240, ...option } = KINDS[figure.dataset.chart](figure, colour);
  chart.getDom().style.height = `${height}px`;
  chart.resize();
  chart.setOption({
    animation: false,
    textStyle: { fontFamily: getComputedStyle(figure).fontFamily },
    tooltip: {
      confine: true,
      backgroundColor: colour("card"),
      borderColor: colour("line"),
      textStyle: { color: colour("text"), fontSize: 12 },
      extraCssText: "white-space: normal; z-index: 1",
      // An element, since a string would be read as HTML.
      formatter: ({ data }) => Object.assign(document.createElement("span"), { textContent: data.says }),
    },
    ...option,
  }, true);
}

// A style sheet's colour, as it is in the present theme.
function colour(name) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

const drawAll = () => [...charts.keys()].forEach(draw);
const resizing = new ResizeObserver((entries) => requestAnimationFrame(() => entries.forEach(({ target }) => charts.has(target) && draw(target))));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
new MutationObserver(drawAll).observe(document.documentElement, { attributeFilter: ["style"] }); // Airflow's theme
