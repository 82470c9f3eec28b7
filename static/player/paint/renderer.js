// Drawing on a canvas, in the CSS pixels of a layout. It takes the calls that `renderers.py` takes.
// A colour is RGBA in one number, red in the lowest byte.

const cssColor = (code) =>
  `rgba(${code & 255},${(code >> 8) & 255},${(code >> 16) & 255},${(code >>> 24) / 255})`;

class CanvasRenderer {
  constructor(canvas, { roles, paler }) {
    this.context = canvas.getContext("2d");
    this.scratch = document.createElement("canvas").getContext("2d");
    this.kept = new Map();
    this.box = null;
    /** Puts on the canvas what the part for crowds has drawn aside. */
    this.flush = null;
    const style = getComputedStyle(canvas);
    this.families = [style.fontFamily, style.getPropertyValue("--sg-mono") || "monospace"];
    this.colors = Object.fromEntries(
      Object.entries(roles).map(([color, role]) => [color, style.getPropertyValue(`--sg-${role}`).trim()]),
    );
    this.isDark = style.colorScheme === "dark";
    if (this.isDark) Object.assign(this.colors, paler);
  }

  /** A colour of the drawing, in the page's present theme. */
  color(color) {
    return this.colors[color] || color;
  }

  remembered(key, make) {
    if (!this.kept.has(key)) this.kept.set(key, make());
    return this.kept.get(key);
  }

  code(color) {
    return this.remembered(color, () => {
      this.scratch.fillStyle = this.color(color);
      const rgb = parseInt(String(this.scratch.fillStyle).slice(1), 16);
      return withAlpha((rgb >> 16) | (rgb & 0xff00) | ((rgb & 255) << 16), 255);
    });
  }

  /** A scale's colours, or 256 that run through them. */
  shades(colors, indexed) {
    return this.remembered(colors, () => {
      const codes = Uint32Array.from(colors, (color) => this.code(color)),
        stops = new Uint8Array(codes.buffer);
      const bytes = Uint8ClampedArray.from({ length: 1024 }, (_, i) => {
        const at = ((i >> 2) / 255) * (colors.length - 1),
          channel = (stop) => stops[4 * stop + (i % 4)];
        return channel(Math.floor(at)) * (1 - (at % 1)) + channel(Math.ceil(at)) * (at % 1);
      });
      return indexed ? codes : new Uint32Array(bytes.buffer);
    });
  }

  spare(key, length) {
    if (this.kept.get(key)?.length !== length) this.kept.set(key, new Uint32Array(length));
    return this.kept.get(key);
  }

  clip(box) {
    this.box = box;
  }

  finish() {
    this.flush?.();
  }

  /** Do some drawing inside the clip. */
  clipped(draw) {
    const { context, box } = this;
    this.flush?.();
    context.save();
    if (box) {
      context.beginPath();
      context.rect(box[0], box[1], box[2], box[3]);
      context.clip();
    }
    context.beginPath();
    draw(context);
    context.restore();
  }

  /** Fill and stroke the path that has been traced, and begin another. */
  fillAndStroke(color, width, dash, fill) {
    const { context } = this;
    if (fill) {
      context.fillStyle = cssColor(fill);
      context.fill();
    }
    if (width > 0) {
      const lineCap = dash.length ? "butt" : "round";
      Object.assign(context, { strokeStyle: cssColor(color), lineWidth: width, lineJoin: "round", lineCap });
      context.setLineDash(dash);
      context.stroke();
    }
    context.beginPath();
  }

  trace(xs, ys) {
    for (let i = 0, down = false; i < xs.length; i++) {
      // A canvas drops a point that is very far away, so that is brought nearer.
      const far = Math.max(Math.abs(xs[i]) / 1e7, Math.abs(ys[i]) / 1e7, 1);
      const near = (at) => (Math.abs(at) > 1e4 ? at / far : at);
      if (far < Infinity) this.context[down ? "lineTo" : "moveTo"](near(xs[i]), near(ys[i]));
      down = far < Infinity;
    }
  }

  line(xs, ys, color, width, dash, fill) {
    this.clipped(() => {
      this.trace(xs, ys);
      this.fillAndStroke(color, width, dash, fill);
    });
  }

  /** Items that look alike are drawn at one go, unless they are see-through and must darken each other. */
  batched(colors, widths, trace, fillAndStroke, phases = []) {
    this.clipped(() =>
      colors.forEach((color, i) => {
        if (color >>> 24) trace(i);
        if (
          color >>> 24 < 255 ||
          color !== colors[i + 1] ||
          widths[i] !== widths[i + 1] ||
          phases[i] !== phases[i + 1]
        ) {
          this.context.lineDashOffset = phases[i] ?? 0;
          fillAndStroke(color, widths[i]);
        }
      }),
    );
  }

  segments(x, y, x2, y2, width, colors, dash, phases) {
    if (!dash.length && PAINTING.segments?.(this, x, y, x2, y2, width, colors)) return;
    const trace = (i) => this.trace([x[i], x2[i]], [y[i], y2[i]]);
    this.batched(colors, width, trace, (color, wide) => this.fillAndStroke(color, wide, dash, 0), phases);
  }

  shapes(corners, x, y, width, height, angle, outline, colors) {
    if (PAINTING.shapes?.(this, corners, x, y, width, height, angle, outline, colors)) return;
    const { context } = this;
    const trace = (i) => {
      if (!(Math.abs(x[i] + y[i] + angle[i]) < Infinity && width[i] >= 0 && height[i] >= 0)) return;
      const cos = Math.cos(angle[i]),
        sin = Math.sin(angle[i]);
      const around = corners.length ? corners : [[0.5, 0]];
      this.trace(
        around.map(([u, v]) => x[i] + u * width[i] * cos - v * height[i] * sin),
        around.map(([u, v]) => y[i] - u * width[i] * sin - v * height[i] * cos),
      );
      if (!corners.length)
        context.ellipse(x[i], y[i], width[i] / 2, height[i] / 2, -angle[i], 0, 2 * Math.PI);
      if (outline[i]) context.closePath();
    };
    this.batched(colors, outline, trace, (color, edge) =>
      this.fillAndStroke(color, edge, [], edge ? 0 : color),
    );
  }

  image(colors, columns, [left, top, width, height]) {
    this.clipped((context) => {
      const { canvas } = this.scratch,
        cells = new ImageData(new Uint8ClampedArray(colors.buffer, 0, 4 * colors.length), columns);
      if (canvas.width !== columns || canvas.height !== cells.height)
        Object.assign(canvas, { width: columns, height: cells.height });
      this.scratch.putImageData(cells, 0, 0);
      // Sharp cells, unless there are more of them than pixels.
      context.imageSmoothingEnabled = Math.abs(width) * context.getTransform().a < columns;
      context.transform(width, 0, 0, height, left, top);
      context.drawImage(canvas, 0, 0, 1, 1);
    });
  }

  measure(words, { size, bold, mono }) {
    this.context.textRendering = "geometricPrecision"; // the widths that the video has
    this.context.font = `${bold ? 600 : 400} ${size}px ${this.families[Number(mono)]}`;
    return this.context.measureText(words).width;
  }

  /** Write in the font last measured. */
  text(words, left, baseline, _font, color) {
    this.flush?.();
    this.context.fillStyle = cssColor(color);
    this.context.fillText(words, left, baseline);
  }

  maths({ path }, left, baseline, size, color) {
    this.clipped((context) => {
      context.transform(size / 100, 0, 0, size / 100, left, baseline);
      context.fillStyle = cssColor(color);
      context.fill(this.remembered(path, () => new Path2D(path)));
    });
  }
}
