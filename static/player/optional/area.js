// What lies between two curves. `painter.py` has its twin.

PRIMITIVES.area = (at, _mark, { x, y, y2, color: [color] }) => {
  const [top, base] = [y, y2].map((edge) => edge.map((value) => clamp(value, -FAR, FAR)));
  clipAround(at, 0);
  for (let start = 0, stop = 0; stop <= x.length; stop++) {
    if (Number.isFinite(x[stop] + top[stop] + base[stop])) continue;
    const around = (there, back) => [...there.slice(start, stop), ...back.slice(start, stop).reverse()];
    if (start < stop) at.renderer.line(around(x, x), around(top, base), color, 0, [], color);
    start = stop + 1;
  }
};
