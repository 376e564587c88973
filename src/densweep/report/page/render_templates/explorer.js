// The sweep explorer. Data reaches the page as text nodes, never as markup.
"use strict";

const MOST_IN_LEGEND = 8;
const MOST_IN_TOOLTIP = 8;
const MOVES = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

const byId = (id) => document.getElementById(id);
const whole = (number) => number.toLocaleString("en-US");

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

class Explorer {
  constructor(data) {
    this.data = data;
    this.rowNumbers = unpack(data.row_numbers);
    this.panels = [...document.querySelectorAll(".variant")];
    this.selects = [byId("x-axis"), byId("y-axis")];
    this.scatters = [];
    this.ready = Promise.resolve(); // settles once the plots are built
    for (const node of document.querySelectorAll(".live")) node.hidden = false;
    this.offerAxes();
    this.listen();
    this.choose(data.shown.eps, data.shown.min_pts);
  }

  offerAxes() {
    this.selects.forEach((select, at) => {
      select.append(...this.data.axes.map((axis) => new Option(axis.name)));
      select.selectedIndex = at;
      select.addEventListener("change", () => this.rebuild());
    });
  }

  listen() {
    for (const button of document.querySelectorAll("[data-eps]")) {
      const { eps, minPts } = button.dataset;
      button.addEventListener("click", () => this.choose(eps, Number(minPts)));
    }
    for (const link of document.querySelectorAll("[data-up]")) {
      link.addEventListener("click", () => {
        this.selects[1].value = link.dataset.up;
        this.choose(this.data.shown.eps, this.data.shown.min_pts);
        this.rebuild();
      });
    }
    for (const map of document.querySelectorAll(".heat")) map.addEventListener("keydown", move);
    // The plots are built anew for each width, since a map's ranges depend on it.
    let width;
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width !== width && !matchMedia("print").matches) this.rebuild();
      width = contentRect.width;
    }).observe(this.panels[0]);
  }

  choose(eps, minPts) {
    const cell = this.data.cells.find((each) => each.eps === eps && each.min_pts === minPts);
    this.cell = cell;
    byId("chosen-title").textContent = byId("relabel-title").textContent = cell.title;
    byId("chosen-standing").textContent = cell.standing;
    byId("relabel").lastElementChild.textContent = `${eps},${minPts}`;
    byId("bands").replaceChildren(...cell.bands.flatMap(drawBand));
    byId("band-note").textContent = cell.band_note;
    this.panels.forEach((panel, variant) => {
      markChosen(panel, cell);
      this.tell(panel, cell.variants[variant]);
      this.scatters[variant]?.draw(cell.variants[variant]);
    });
  }

  tell(panel, { counts, clusters }) {
    for (const node of panel.querySelectorAll("[data-count]")) {
      node.textContent = whole(counts[node.dataset.count]);
    }
    panel.querySelector("[data-noun=clusters]").textContent =
      counts.clusters === 1 ? "cluster" : "clusters";
    const entries = clusters.slice(0, MOST_IN_LEGEND).map(([cluster, style, size]) => {
      const { color, swatch: shape } = this.data.styles[style];
      const swatch = element("span", { className: "swatch", ariaHidden: "true" }, shape);
      swatch.style.color = color;
      const rows = element("small", {}, `(${whole(size)})`);
      return element("li", {}, swatch, ` cluster ${cluster} `, rows);
    });
    const more = counts.clusters - entries.length;
    if (more) entries.push(element("li", {}, `and ${whole(more)} more`));
    panel.querySelector(".legend").replaceChildren(...entries);
  }

  rebuild() {
    this.ready = this.ready.then(async () => {
      const chosen = this.selects.map((select) => select.selectedIndex);
      const { axes, aspect } = this.data;
      const holders = this.panels.map((panel) => panel.querySelector(".plot"));
      const layout = layoutOf(
        chosen.map((at) => axes[at]),
        [...holders.keys()],
        Math.max(holders[0].clientWidth, 240),
        aspect && { "0,1": aspect, "1,0": 1 / aspect }[chosen],
      );
      this.removePlots?.();
      this.scatters = holders.map((holder, variant) => {
        holder.style.height = `${layout.height}px`;
        const describe = (row) => this.describe(row, variant, layout.axes);
        const scatter = new Scatter(layout, variant, this.data, describe);
        scatter.draw(this.cell.variants[variant]);
        return scatter;
      });
      this.removePlots = await showScatters(this.scatters, holders);
    });
  }

  // A shuffled row is made of several real ones, so it has no number and no name.
  describe(row, variant, chosen) {
    const result = this.cell.variants[variant];
    const { role, cluster } = readMark(result, unpack(result.marks)[row], this.data.styles);
    const group = cluster === undefined ? "a small cluster" : `cluster ${cluster}`;
    const name = variant ? "A shuffled row" : `Row ${whole(this.rowNumbers[row])}`;
    const columns = [...new Set([...chosen, ...this.data.axes])].filter((axis) => axis.is_column);
    const lines = [
      ...(variant ? [] : this.data.texts.map(([column, texts]) => [column, texts[row]])),
      ...columns
        .slice(0, MOST_IN_TOOLTIP)
        .map((axis) => [axis.name, spell(axis, valuesOf(axis, variant)[row])]),
    ];
    return element(
      "div",
      { className: "row-tip", style: "max-width: 15rem; overflow-wrap: anywhere" },
      element("strong", {}, `${name}: ${role === "noise" ? role : `${role} of ${group}`}`),
      ...lines.map(([column, value]) => element("div", {}, `${column}: ${value}`)),
    );
  }
}

// Each map is one stop for the Tab key: at the chosen cell, or else at its first.
function markChosen(panel, cell) {
  const buttons = [...panel.querySelectorAll(".heat button")];
  const chosen = buttons.find(
    ({ dataset }) => dataset.eps === cell.eps && Number(dataset.minPts) === cell.min_pts,
  );
  for (const button of buttons) {
    button.ariaPressed = String(button === chosen);
    button.tabIndex = button === (chosen ?? buttons[0]) ? 0 : -1;
  }
  if (chosen) revealSideways(chosen, panel.querySelector(".scroll"));
}

// `scrollIntoView` would also move the page.
function revealSideways(button, frame) {
  const [inner, outer] = [button, frame].map((node) => node.getBoundingClientRect());
  const headers = frame.querySelector("th").offsetWidth;
  if (inner.left < outer.left + headers || inner.right > outer.right) {
    frame.scrollLeft += inner.left - outer.left - outer.width / 2;
  }
}

function move(event) {
  if (!(event.key in MOVES) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const [down, right] = MOVES[event.key];
  const from = event.target.closest("td");
  // The first row and the first column are headers.
  const pick = (items, at) => items[Math.min(Math.max(at, 1), items.length - 1)];
  const row = pick(event.currentTarget.rows, from.parentNode.rowIndex + down);
  const button = pick(row.cells, from.cellIndex + right).firstChild;
  button.focus();
  button.click();
}

function drawBand({ observed, low, high, text }) {
  const along = (value) => `${(100 * value) / Math.max(observed, high, 1)}%`;
  const range = element("span", { className: "range" });
  const dot = element("span", { className: "observed" });
  Object.assign(range.style, { left: along(low), width: along(high - low) });
  dot.style.left = along(observed);
  return [element("p", {}, text), element("div", { className: "band" }, range, dot)];
}

Bokeh.logger.set_level("warn");
window.sweepExplorer = new Explorer(JSON.parse(byId("explorer-data").textContent));
