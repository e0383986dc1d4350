// A wheel event moves the innermost area under the point that still can, so all are watched.
let scrollers = [];

fovea.watchScroll = (id) => {
  const areas = new Set();
  for (let at = elementOf(id); at; at = parentOf(at)) {
    const overflows = at.scrollHeight > at.clientHeight || at.scrollWidth > at.clientWidth;
    if (overflows && at !== document.documentElement && /auto|scroll/.test(getComputedStyle(at).overflow)) areas.add(at);
  }
  areas.add(document.scrollingElement ?? document.documentElement);
  scrollers = [...areas].map((area) => ({ area, left: area.scrollLeft, top: area.scrollTop }));
};

fovea.scrolled = () => {
  const moved = scrollers.find(({ area, left, top }) => area.scrollLeft !== left || area.scrollTop !== top);
  if (!moved) return null;
  const { area, left, top } = moved;
  const axis = (by, at, range) => ({ by, left: Math.max(0, by < 0 ? Math.abs(at) : range - Math.abs(at)) });
  return {
    x: axis(area.scrollLeft - left, area.scrollLeft, area.scrollWidth - area.clientWidth),
    y: axis(area.scrollTop - top, area.scrollTop, area.scrollHeight - area.clientHeight),
  };
};

// A page that paints nothing, such as a hidden frame, runs no frame callbacks.
fovea.nextFrame = () => new Promise((resolve) => {
  requestAnimationFrame(() => resolve());
  setTimeout(resolve, 100);
});
