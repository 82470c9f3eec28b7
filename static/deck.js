// Presents a deck: steps through it, arranges each figure for the screen at hand, and runs the presenter's window.
(() => {
  "use strict";
  const all = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
  const slides = all(document, ".slide");
  const [notes] = all(document, ".notes-pane");
  const upright = matchMedia("(width < 600px) and (orientation: portrait)");
  let current = -1;
  /** @type {Window} */
  let presenter = null;

  // ---- Fitting a slide to its screen

  const [SMALLEST_TEXT, LARGEST_LABEL] = [14, 21]; // points
  const TICK_LABEL = 12; // a figure's smallest text, in its own pixels
  // Each arrangement's classes in deck.css, and what a figure's size counts for when it is arranged so.
  const CAPTIONS = { "": 1, "small-caption": 0.9, "caption-beside": 1, "caption-beside small-caption": 0.9, "no-caption": 0.4 };
  const CONTROLS = { "": 1, "controls-beside": 1, "controls-folded": 0.3 };
  const ONE_ROW = 64; // of controls, at most, in points
  const numbers = (text) => text.split(" ").map(Number);

  /** The width that a picture of this shape can have once the figure's caption and controls have their room. */
  function widthIn(figure, [width, height], classes) {
    figure.className = classes;
    figure.style.setProperty("--width", "1px");
    const [room, caption] = [".room", "figcaption"].map((part) => figure.querySelector(part));
    const panel = figure.querySelector(".sg-panel") ?? figure.querySelector(".sg-bar");
    if (caption?.offsetHeight > figure.offsetHeight) return 0;
    const [space, taken] = [room.getBoundingClientRect(), panel?.getBoundingClientRect() ?? { width: 0, height: 0 }];
    if (taken.height > space.height) return 0;
    const gap = taken.height && space.height / 70;
    if (!classes.includes("controls-beside")) return Math.min(space.width, (Math.max(0, space.height - taken.height - gap) * width) / height);
    return Math.min(space.width - taken.width - 2.5 * gap, (space.height * width) / height);
  }

  /** Controls that take several rows may fold behind a button. Once opened they keep it, to be closed again. */
  function placesOfControls(figure, point) {
    const panel = figure.querySelector(".sg-panel");
    if (!panel) return [""];
    if (panel.querySelector(".sg-more :checked")) return ["controls-folded"];
    figure.className = "";
    const isTall = panel.getBoundingClientRect().height > ONE_ROW * point;
    return Object.keys(CONTROLS).filter((place) => isTall || place !== "controls-folded");
  }

  /** The largest picture wins, but legible labels come before the caption, which the notes have too. */
  function bestArrangement(figure, point, share) {
    const drawings = figure.dataset.narrow && share === 1 ? ["wide", "narrow"] : ["wide"];
    const captions = Object.keys(figure.querySelector("figcaption") ? CAPTIONS : { "": 1 });
    const controls = placesOfControls(figure, point);
    const ways = drawings.flatMap((drawing) => captions.flatMap((caption) => controls.map((control) => {
      const [across, down] = numbers(figure.dataset[drawing]);
      const classes = `${drawing} ${caption} ${control}`;
      const widest = "labelled" in figure.dataset ? (LARGEST_LABEL * point * across) / TICK_LABEL : Infinity;
      const width = Math.min(widest, widthIn(figure, [across, down * share], classes));
      const labels = "labelled" in figure.dataset ? (TICK_LABEL * width) / across / point : SMALLEST_TEXT;
      const area = (width * width * down) / across;
      return { classes, width, legible: Math.min(SMALLEST_TEXT, labels), worth: area * CAPTIONS[caption] * CONTROLS[control] };
    })));
    const mostLegible = Math.max(...ways.map((way) => way.legible));
    // Where none reaches the size, a little less is better than losing the caption for nothing.
    const enough = mostLegible === SMALLEST_TEXT ? SMALLEST_TEXT : 0.95 * mostLegible;
    return ways.filter((way) => way.legible >= enough).reduce((one, other) => (other.worth > one.worth ? other : one));
  }

  function fitFigure(figure, point, isPage) {
    const picture = figure.querySelector(".sg-body :is(.sg-stage, .sg-chart, .sg-screen, img)");
    if (!picture) return;
    picture.classList.add("picture");
    figure.style.setProperty("--zoom", point);
    const [start, end] = isPage ? [0, 1] : numbers(figure.dataset.crop);
    const { classes, width } = isPage
      ? { classes: figure.dataset.narrow ? "narrow" : "wide", width: figure.clientWidth }
      : bestArrangement(figure, point, end - start);
    const [across, down] = numbers(figure.dataset[classes.split(" ")[0]]);
    if (!picture.matches("img")) picture.style.aspectRatio = `${across} / ${down}`;
    figure.className = `${classes} fitted${end - start < 1 ? " cropped" : ""}`;
    const sizes = { width, above: (start * width * down) / across, below: ((1 - end) * width * down) / across };
    for (const [name, size] of Object.entries(sizes)) figure.style.setProperty(`--${name}`, `${size}px`);
  }

  /** The build has chosen the text's size by estimate; only a browser knows how wide an equation is. */
  function fitText(text) {
    const overflows = () => [text, ...all(text, ".sg-display")].some(
      (box) => box.scrollWidth > box.clientWidth + 1 || (box === text && box.scrollHeight > box.clientHeight + 1),
    );
    for (let size = 1.5; size > 0.75; size -= 0.1) {
      text.style.setProperty("--equation", size);
      if (!overflows()) break;
    }
  }

  function fit(slide) {
    const point = parseFloat(slide.ownerDocument.defaultView.getComputedStyle(slide).fontSize) / 16;
    const isPage = upright.matches && slide.ownerDocument === document;
    for (const figure of all(slide, ":scope > figure")) fitFigure(figure, point, isPage);
    for (const text of all(slide, ":scope > .text")) fitText(text);
  }

  // ---- Stepping

  /** A story's steps, and the parts of a tall figure, share one running figure, which moves to the slide in view. */
  function figureOf(index) {
    let [first, last] = [index, index];
    while (slides[first].querySelector(".stand-in")) first--;
    while (slides[last + 1]?.querySelector(".stand-in")) last++;
    return slides.slice(first, last + 1).map((slide) => slide.querySelector(".sg-body")).find(Boolean);
  }

  function show(index) {
    const wanted = Math.max(0, Math.min(slides.length - 1, index));
    history.replaceState(history.state, "", `${location.search}#${wanted + 1}`);
    if (wanted === current) return;
    current = wanted;
    const slide = slides[current];
    for (const other of slides) other.hidden = other !== slide;
    const body = figureOf(current);
    if (body && !slide.contains(body)) slide.querySelector(".room").append(body);
    document.querySelector(".stepper span").textContent = `${current + 1} / ${slides.length}`;
    showNotes(notes);
    fit(slide);
    applyStep();
    updatePresenter();
  }

  function applyStep() {
    const [figure] = all(slides[current], "[data-setting]");
    figure?.querySelector(".sg-live").dispatchEvent(new CustomEvent("sg-set", { detail: figure.dataset.setting }));
  }

  /** A link that sets a figure on another slide goes to that slide, or it would seem to do nothing. */
  function followLink({ target }) {
    const id = target.closest(".sg-set")?.dataset.figure;
    const figure = id && all(document, ".slide .sg-live").find((live) => JSON.parse(live.dataset.config).id === id);
    if (figure) show(slides.indexOf(figure.closest(".slide")));
  }

  function showNotes(pane) {
    pane.replaceChildren(...slides[current].querySelector(".speaker-notes").cloneNode(true).childNodes);
    pane.scrollTop = 0;
  }

  // ---- The presenter's window. It is an empty page that this one fills, which also works from file://.

  function openPresenter() {
    if (presenter && !presenter.closed) return presenter.focus();
    presenter = open("", "", "popup,width=1100,height=640");
    if (!presenter) return; // the browser says that it has blocked it
    const page = presenter.document;
    page.write("<!doctype html>");
    page.close();
    page.title = `Presenter · ${document.title}`;
    for (const name of ["lang", "class", "data-theme"]) {
      if (document.documentElement.hasAttribute(name)) page.documentElement.setAttribute(name, document.documentElement.getAttribute(name));
    }
    page.head.append(...all(document, "head style, link[rel=stylesheet]").map((sheet) => sheet.cloneNode(true)));
    page.body.append(/** @type {HTMLTemplateElement} */ (document.getElementById("presenter")).content.cloneNode(true));
    listen(presenter, page.querySelector(".notes-pane"));
    runClock(page);
    for (const event of ["resize", "load"]) presenter.addEventListener(event, updatePresenter);
    for (const sheet of all(page, "link")) sheet.addEventListener("load", updatePresenter);
    updatePresenter();
  }

  function runClock(page) {
    const [elapsed, clock] = all(page, "[data-part=elapsed], [data-part=clock]");
    let start = Date.now();
    function tick() {
      const seconds = Math.floor((Date.now() - start) / 1000);
      elapsed.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
      clock.textContent = new Date().toLocaleTimeString([], { timeStyle: "short" });
    }
    elapsed.addEventListener("click", () => (start = Date.now()));
    presenter.setInterval(tick, 250);
    tick();
  }

  function updatePresenter() {
    if (!presenter || presenter.closed) return;
    const page = presenter.document;
    page.querySelector("h1").innerHTML = slides[current].querySelector("h1").innerHTML;
    page.querySelector("[data-part=place]").textContent = `${current + 1} / ${slides.length}`;
    showNotes(page.querySelector(".notes-pane"));
    const next = slides.slice(current + 1, current + 2).map(stillCopy);
    page.querySelector(".screen").replaceChildren(...next);
    next.forEach(fit);
  }

  /** A slide with its figure's poster in place of all that moves. */
  function stillCopy(slide) {
    const copy = slide.cloneNode(true);
    copy.hidden = false;
    const [figure] = all(copy, "figure");
    const poster = copy.querySelector(".stand-in picture") ?? copy.querySelector(".sg-body picture");
    const still = poster ?? copy.querySelector(".sg-body [role=img]:has(.sg-chart)");
    if (!still) return copy;
    const body = Object.assign(document.createElement("div"), { className: "sg-body" });
    body.append(still);
    figure.querySelector(".room").replaceChildren(body);
    const image = poster?.querySelector("img");
    if (image?.hasAttribute("width")) figure.dataset.wide = `${image.getAttribute("width")} ${image.getAttribute("height")}`;
    if (image) delete figure.dataset.narrow;
    delete figure.dataset.labelled; // a preview keeps its caption, however small the labels
    return copy;
  }

  // ---- Keys and buttons

  const ACTIONS = {
    next: () => show(current + 1),
    previous: () => show(current - 1),
    first: () => show(0),
    last: () => show(slides.length),
    notes: () => (notes.hidden = !notes.hidden),
    presenter: openPresenter,
    blank: () => document.body.classList.toggle("blanked"),
    fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen().catch(() => {})),
  };
  // A clicker sends the Page keys or the arrows, F5 to start, and B or a full stop to blank the screen.
  const KEYS = {
    arrowright: "next", arrowdown: "next", pagedown: "next", " ": "next",
    arrowleft: "previous", arrowup: "previous", pageup: "previous", home: "first", end: "last",
    n: "notes", p: "presenter", f: "fullScreen", f5: "fullScreen", b: "blank", ".": "blank",
  };

  /** Up and Down scroll notes that are in view, as far as they go. */
  function scrolls(pane, key) {
    const before = pane.scrollTop;
    pane.scrollTop += ({ arrowdown: 1, arrowup: -1 }[key] ?? 0) * 0.6 * pane.clientHeight;
    return pane.scrollTop !== before;
  }

  function listen(view, pane) {
    // A control keeps its keys only if Tab led to it, so that the deck always moves after the mouse was used.
    let isTabbing = false;
    view.addEventListener("pointerdown", () => (isTabbing = false), true);
    view.addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      const action = key === " " && event.shiftKey ? "previous" : KEYS[key];
      isTabbing ||= key === "tab";
      if (key === "escape") event.target.blur();
      if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
      const owners = key === " " ? ".slide *, button" : ".slide :is(input, select, [tabindex]:not(.sg-display, .sg-table, pre))";
      const isTyping = event.target.matches("input:is([type=text], [type=number], :not([type])), [contenteditable]");
      if (!key.startsWith("page") && (isTyping || (isTabbing && event.target.matches(owners)))) return;
      event.preventDefault();
      event.stopPropagation();
      if (scrolls(pane, key)) return;
      if (event.target !== pane) event.target.blur(); // or Space would press a button as it is released
      ACTIONS[action]();
    }, true);
    for (const button of all(view.document, "[data-action]")) button.addEventListener("click", ACTIONS[button.dataset.action]);
  }

  listen(window, notes);
  addEventListener("click", followLink, true); // before the player, whose setting must outlast a story's step
  if (!document.fullscreenEnabled) document.querySelector("[data-action=fullScreen]").remove();
  const fromAddress = () => show(/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) - 1 : current);
  addEventListener("hashchange", fromAddress);
  addEventListener("pagehide", () => presenter?.close());
  fromAddress();
  // The player starts after this script, and the controls' size changes as their fonts and values arrive.
  addEventListener("DOMContentLoaded", applyStep);
  const refit = () => requestAnimationFrame(() => fit(slides[current]));
  const resized = new ResizeObserver(refit);
  for (const element of all(document, ".screen, .sg-panel")) resized.observe(element);
  document.fonts.ready.then(refit);
  document.fonts.addEventListener("loadingdone", refit);
})();
