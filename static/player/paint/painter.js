// Primitives as calls to a renderer, for one moment. `sagen/render/painting/painter.py` makes the same calls.

const LINE_HEIGHT = 1.3;
const LABEL_GAP = 8;
const TICK_GAP = 6;
const FAR = 1e5;
const SMALLEST_TEXT = 6;
const BACKING_ALPHA = 217;
const INPUT_MARKS = ["tooltip", "hover", "orbit", "pointer", "handle"];

/** Returns each plot's resolver, which has its scales. */
function paintMarks(layout, run, renderer) {
  const resolvers = layout.plots.map((plot) => new Resolver(layout, plot, run, renderer));
  const limits = fitLimits(layout, run, resolvers);
  for (const at of resolvers) at.setLimits(limits);
  const shown = layout.marks.filter(
    ({ mark, plot, when }) => !INPUT_MARKS.includes(mark) && resolvers[plot].shows(when),
  );
  while (shown.length) {
    const at = resolvers[shown[0].plot];
    if (!(at.plot.view && PAINTING.paintByDepth(at, shown))) paintMark(at, shown.shift());
  }
  renderer.finish();
  return resolvers;
}

function paintMark(at, mark, items = mark.channels && resolveMark(at, mark)) {
  if (!(mark.mark in PRIMITIVES)) throw new Error(`The player has no primitive '${mark.mark}'.`);
  PRIMITIVES[mark.mark](at, mark, items);
}

function resolveMark(at, mark) {
  const joined = mark.mark === "path" || mark.mark === "area";
  let items = at.items(mark.channels, mark.glides, joined);
  items.color = at.colors(mark, mark.mark === "image" ? null : joined ? 1 : items.x.length);
  if (items.z) items = PAINTING.projected(at, items);
  if (mark.mark === "segments" && mark.dash.length) items.phase = dashPhases(items);
  return items;
}

/** How far into the dashes' pattern each segment starts. It carries on from one that ends there. */
function dashPhases({ x, y, x2, y2 }) {
  const phases = new Float64Array(x.length);
  for (let i = 1; i < x.length; i++)
    if (x[i] === x2[i - 1] && y[i] === y2[i - 1])
      phases[i] = phases[i - 1] + (Math.hypot(x[i] - x[i - 1], y[i] - y[i - 1]) || 0);
  return phases;
}

/** Ascending positions moved at least `gap` apart: the mean of pushing them down and pushing them up. */
function spread(wanted, gap, top, bottom) {
  const down = [...wanted],
    up = [...wanted],
    last = wanted.length - 1;
  for (let i = 1; i <= last; i++) {
    down[i] = Math.max(down[i], down[i - 1] + gap);
    up[last - i] = Math.min(up[last - i], up[last - i + 1] - gap);
  }
  return wanted.map((_, i) => clamp((down[i] + up[i]) / 2, top + i * gap, bottom - (last - i) * gap));
}

const withAlpha = (code, alpha) => ((code & 0xffffff) | (alpha << 24)) >>> 0;
const largest = (values) => Math.max(0, extentOf([values])[1] ?? 0);

function clipAround({ renderer, left, top, width, height }, margin) {
  renderer.clip([left - margin, top - margin, width + 2 * margin, height + 2 * margin]);
}

const PRIMITIVES = {
  path(at, { channels, dash, fill }, { x, y, color: [color] }) {
    const width = at.one("width" in channels ? channels.width : 2);
    if (!(width >= 0)) return;
    clipAround(at, width);
    at.renderer.line(x, y, color, width, dash, fill ? withAlpha(at.renderer.code(fill), color >>> 24) : 0);
  },

  segments(at, { dash }, { x, y, x2, y2, color, phase, width = filled(x.length, () => 2) }) {
    clipAround(at, largest(width) / 2);
    at.renderer.segments(x, y, x2, y2, width, color, dash, phase);
  },

  shapes(at, { corners, hollow }, items) {
    let { x, y } = items;
    const zeros = new Float64Array(x.length),
      outline = hollow ? (items.width ?? zeros.map(() => 2)) : zeros;
    let width = items.size ?? zeros.map(() => 8),
      height = width;
    if (items.x2) {
      const boxed = (from, to) => [
        zeros.map((_, i) => (from[i] + clamp(to[i], -FAR, FAR)) / 2),
        zeros.map((_, i) => Math.abs(clamp(to[i], -FAR, FAR) - from[i])),
      ];
      [[x, width], [y, height]] = [boxed(x, items.x2), boxed(y, items.y2)];
    }
    clipAround(at, items.x2 ? largest(outline) : Math.min(largest(width) / 2 + 1, 16));
    at.renderer.shapes(corners, x, y, width, height, items.angle ?? zeros, outline, items.color);
  },

  image(at, { channels }, { x: [x], y: [y], x2: [x2], y2: [y2], color }) {
    const columns = at.one(channels.columns);
    if (!color.length || color.length % columns !== 0) return;
    clipAround(at, 0);
    at.renderer.image(color, columns, [x, y, x2 - x, y2 - y]);
  },

  text(at, { template, always, offset, anchor, font, backing }, { x, y, size, color }) {
    color.forEach((code, i) => {
      const own = size ? { ...font, size: Math.floor(size[i] * 2) / 2 } : font;
      if (code >>> 24 && own.size >= (size ? SMALLEST_TEXT : 0))
        write(
          at,
          wordsOf(at, template, i, always),
          x[i] + offset[0],
          y[i] + offset[1],
          anchor,
          own,
          code,
          backing,
        );
    });
  },

  labels(at, { labels, font, backing }) {
    const ends = labels
      .map(({ template, x, y, color, when }) => {
        const items = at.items({ x: ["x", [x]], y: ["y", [y]] });
        return { x: items.x[0], y: items.y[0], color, words: at.shows(when) && wordsOf(at, template) };
      })
      .filter(({ x, y, words }) => words && Number.isFinite(x + y))
      .sort((a, b) => a.y - b.y);
    const gap = font.size * LINE_HEIGHT,
      wanted = ends.map(({ y }) => y);
    spread(wanted, gap, at.top, at.top + at.height - gap / 2).forEach((y, i) => {
      const x = Math.min(ends[i].x, at.left + at.width) + LABEL_GAP;
      write(at, ends[i].words, x, y, [0, 0.5], font, at.renderer.code(ends[i].color), backing);
    });
  },

  axis(at, mark) {
    const { along, font, grid, right } = mark,
      { renderer, left, top, width, height } = at;
    const flat = along === "x",
      color = renderer.code(mark.color),
      [found, unit] = fittingTicks(at, mark, flat ? width / 70 : height / 32);
    const corner = [Number(right || flat), Number(flat)];
    write(at, unit, corner[0] ? left + width - 2 : left + 2, top + corner[1] * height, corner, font, color);
    const widest = Math.max(0, ...found.map(([, words]) => renderer.measure(words, font)));
    const crowded = flat && (found.length - 1) * (widest + LABEL_GAP) > width;
    for (const [value, words] of found.filter((_, i) => !(crowded && i % 2))) {
      const place = at[along](value);
      if (flat) write(at, words, place, top + height + TICK_GAP / 2, [0.5, 0], font, color);
      else
        write(
          at,
          words,
          right ? left + width + TICK_GAP : left - TICK_GAP,
          place,
          [Number(!right), 0.5],
          font,
          color,
        );
      if (grid) renderer.line([left, left + width], [place, place], renderer.code(grid), 1, [], 0);
    }
  },
};

/**
 * An axis's ticks. Where a reader's run makes them too long for their room, also the unit that they are in.
 * @returns {[any[], string]}
 */
function fittingTicks(at, { along, format }, most) {
  const { low, high, log, follows } = at.layout.scales[at.plot[along]];
  const found = ticks(at[along].limits[0], at[along].limits[1], log, most, format);
  if (!follows?.length || found.length < 2) return [found, ""];
  // The layout left room for one character more than the recorded run's labels have.
  const longest = (list) => Math.max(...list.map(([, words]) => words.length));
  const room = longest(ticks(low, high, log, 8, format)) + 1;
  const unit = 10 ** Math.floor(Math.log10(found[1][0] - found[0][0]) + 1e-6);
  const short = found.map(([value]) => [
    value,
    log ? scientific(value, 0).replace(/^1×/, "") : formatNumber(Math.round(value / unit), "d"),
  ]);
  if (longest(found) <= Math.max(room, longest(short))) return [found, ""];
  return [short, log ? "" : scientific(unit, 0).slice(1)];
}

/** A text for one item; none, if it has values and all of them are missing. */
function wordsOf(at, template, item = 0, always = false) {
  const get = (source) => {
    const texts = Array.isArray(source) || at.read(source);
    if (typeof texts === "string") return texts;
    const values = Array.isArray(texts) ? texts : at.all(source);
    return values[values.length === 1 ? 0 : item] ?? NaN;
  };
  const values = template.flatMap((part) => (typeof part === "string" ? [] : [get(part.source)]));
  return always || !values.length || !values.every(Number.isNaN) ? fillTemplate(template, get) : "";
}

function write({ renderer, layout: { maths } }, words, x, y, anchor, font, color, backing = null) {
  if (!(words && Math.abs(x) + Math.abs(y) < FAR)) return;
  renderer.clip(null);
  const lines = words.split("\n"),
    height = font.size * LINE_HEIGHT;
  const outlineOf = (piece) => piece[0] === "$" && maths[piece];
  lines.forEach((line, row) => {
    const pieces = (PAINTING.aroundMaths?.(line, maths) ?? [line])
      .filter(Boolean)
      .map((piece) => (outlineOf(piece) ? piece : piece.replaceAll("\\$", "$")));
    const widths = pieces.map((piece) =>
      outlineOf(piece) ? (maths[piece].width * font.size) / 100 : renderer.measure(piece, font),
    );
    const width = widths.reduce((a, b) => a + b, 0),
      top = y + (row - anchor[1] * lines.length) * height;
    let left = x - anchor[0] * width;
    if (backing && line) {
      const shade = withAlpha(renderer.code(backing), BACKING_ALPHA);
      const xs = [-2, -2, width + 2, width + 2].map((dx) => left + dx),
        ys = [1, height - 1, height - 1, 1].map((dy) => top + dy);
      renderer.line(xs, ys, shade, 0, [], shade);
    }
    const baseline = top + height / 2 + font.size / 3;
    pieces.forEach((piece, i) => {
      if (outlineOf(piece)) renderer.maths(maths[piece], left, baseline, font.size, color);
      else renderer.text(piece, left, baseline, font, color);
      left += widths[i];
    });
  });
}
