// One variant's rows as a Bokeh plot. Names reach Bokeh as PlainText or as DOM nodes, never as
// strings, in which it would look for TeX and for markup.
"use strict";

const MOST_TICKS = 14;
const MARGIN = { right: 34, top: 8, bottom: 52 };

const plainText = (text) => new Bokeh.PlainText({ text });
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

// Where the rows lie along an axis. Categories are spread a little, so that their rows show.
function positions(axis, variant, isAcross) {
  const values = valuesOf(axis, variant);
  if (axis.is_log) return values.map(Math.log1p);
  if (!axis.levels) return values;
  const stride = isAcross ? 0.7548776662 : 0.569840291; // an even scatter in two dimensions
  return values.map((level, row) => level + (((row * stride) % 1) - 0.5) * 0.7);
}

function extent(variants) {
  let [low, high] = [Infinity, -Infinity];
  for (const values of variants) {
    for (const value of values) {
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  if (low > high) return { middle: 0, span: 1 };
  return { middle: low / 2 + high / 2, span: (high - low) * 1.08 || Math.abs(low) || 1 };
}

// What the variants' plots share. `aspect` is the length of a unit upwards over a unit across.
function layoutOf(axes, variants, width, aspect) {
  const left = axes[1].levels ? 120 : 72;
  const height = Math.round(Math.min(Math.max(width * 0.75, 330), 420));
  const frame = [width - left - MARGIN.right, height - MARGIN.top - MARGIN.bottom];
  const places = axes.map((axis, at) => variants.map((each) => positions(axis, each, at === 0)));
  const [x, y] = places.map(extent);
  if (aspect) {
    const perPixel = Math.max(x.span / frame[0], (y.span * aspect) / frame[1]);
    [x.span, y.span] = [perPixel * frame[0], (perPixel * frame[1]) / aspect];
  }
  const ranges = [x, y].map(
    ({ middle, span }) => new Bokeh.Range1d({ start: middle - span / 2, end: middle + span / 2 }),
  );
  return { axes, places, ranges, width, height, left, aspect };
}

// Ticks that Bokeh cannot choose: the names of categories, and plain values on a log scale.
function namedTicks(axis, range) {
  let ticks = [];
  if (axis.levels) ticks = axis.levels.map((level, at) => [at, shorten(level, 14)]);
  else if (axis.is_log) {
    const [low, high] = [range.start, range.end].map(Math.expm1);
    const isWide = range.end - range.start > 3;
    const step = Number(((high - low) / 5).toPrecision(1));
    const values = isWide
      ? [0, ...Array.from({ length: 30 }, (_, power) => 10 ** power)]
      : Array.from({ length: 9 }, (_, at) => (Math.ceil(low / step) + at) * step);
    ticks = values
      .filter((value) => low <= value && value <= high)
      .map((value) => [Math.log1p(value), spell(axis, value)]);
  }
  return ticks.filter((_, at) => at % Math.ceil(ticks.length / MOST_TICKS) === 0);
}

function dressAxis(guide, axis, range, length) {
  const font = "system-ui, sans-serif";
  guide.setv({
    axis_label: plainText(shorten(axis.name, Math.floor(length / 6.2))),
    axis_label_text_font: font,
    axis_label_text_font_style: "normal",
    axis_label_text_font_size: "12px",
    major_label_text_font: font,
    minor_tick_line_color: null,
    formatter: new Bokeh.BasicTickFormatter({ power_limit_high: 7, power_limit_low: -4 }),
    ticker: new Bokeh.BasicTicker({ desired_num_ticks: Math.max(3, Math.round(length / 65)) }),
  });
  if (axis.is_longitude) {
    const format = guide.formatter.doFormat.bind(guide.formatter);
    guide.formatter.doFormat = (ticks, options) => format(ticks.map(asLongitude), options);
  }
  const ticks = namedTicks(axis, range);
  if (ticks.length) {
    guide.ticker = new Bokeh.FixedTicker({ ticks: ticks.map(([at]) => at) });
    guide.major_label_overrides = new Map(ticks.map(([at, name]) => [at, plainText(name)]));
  }
  return ticks;
}

class Scatter {
  // `describe(row)` gives a tooltip's content.
  constructor(layout, variant, palette, describe) {
    [this.x, this.y] = layout.places.map((place) => place[variant]);
    Object.assign(this, { palette, layers: {} });
    const zoom = new Bokeh.BoxZoomTool({ match_aspect: Boolean(layout.aspect) });
    this.plot = Bokeh.Plotting.figure({
      width: layout.width,
      height: layout.height,
      min_border_left: layout.left,
      min_border_right: MARGIN.right,
      min_border_top: MARGIN.top,
      min_border_bottom: MARGIN.bottom,
      x_range: layout.ranges[0],
      y_range: layout.ranges[1],
      tools: [zoom, new Bokeh.PanTool(), new Bokeh.ResetTool()],
      toolbar_location: "right",
    });
    // A finger must scroll the page until its owner picks a tool.
    const isTouch = matchMedia("(pointer: coarse)").matches;
    this.plot.toolbar.setv({ logo: null, active_drag: isTouch ? null : zoom });
    this.dress(layout);
    this.addLayers(describe);
  }

  dress({ axes, ranges, width, height, left }) {
    const [across, up] = [this.plot.below[0], this.plot.left[0]];
    const ticks = dressAxis(across, axes[0], ranges[0], width - left);
    dressAxis(up, axes[1], ranges[1], height - MARGIN.bottom);
    const longest = Math.max(0, ...ticks.map(([, name]) => name.length));
    if (longest * 7 * ticks.length > width - left) across.major_label_orientation = Math.PI / 4;
    this.plot.grid.visible = false;
  }

  addLayers(describe) {
    const size = Math.min(Math.max(170 / Math.sqrt(this.x.length), 3.5), 8);
    const [color, marker] = [{ field: "color" }, { field: "shape" }];
    const looks = {
      core: { marker, fill_color: color, fill_alpha: 0.8, line_color: null },
      border: { marker, fill_color: null, line_color: color, line_width: 1.2 },
      noise: { marker: { value: "x" }, fill_color: null, line_color: this.palette.noise_color },
    };
    for (const [role, look] of Object.entries(looks)) {
      const source = new Bokeh.ColumnDataSource({ data: emptyLayer() });
      this.layers[role] = this.plot.scatter({ field: "x" }, { field: "y" }, { source, size, ...look });
    }
    const tooltips = (source, { index }) => describe(source.data.row[index]);
    this.plot.add_tools(new Bokeh.HoverTool({ tooltips, limit: 1, visible: false }));
  }

  draw(result) {
    const data = { core: emptyLayer(), border: emptyLayer(), noise: emptyLayer() };
    unpack(result.marks).forEach((mark, row) => {
      const { role, style } = readMark(result, mark, this.palette.styles);
      const layer = data[role];
      layer.x.push(this.x[row]);
      layer.y.push(this.y[row]);
      layer.row.push(row);
      layer.color.push(style?.color);
      layer.shape.push(style?.shape);
    });
    for (const role in data) this.layers[role].data_source.data = data[role];
    // A few crosses must not be hidden, and many must not hide the clusters.
    this.layers.noise.level = data.noise.row.length < 300 ? "glyph" : "underlay";
  }
}

// Plots that share their ranges must share a document. Returns the function that removes them.
async function showScatters(scatters, holders) {
  const plots = new Bokeh.Document();
  for (const { plot } of scatters) plots.add_root(plot);
  const views = await Bokeh.embed.add_document_standalone(plots, document.body, holders);
  return () => {
    views.clear();
    Bokeh.documents.splice(Bokeh.documents.indexOf(plots), 1);
  };
}

function emptyLayer() {
  return { x: [], y: [], row: [], color: [], shape: [] };
}
