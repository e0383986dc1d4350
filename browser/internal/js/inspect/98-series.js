// The fields that a form repeats, one for each of its lines.

const SERIES_MEMBERS = `${VALUE_HOLDERS},[role=combobox],${TOGGLES}`;

/** seriesKind is what a field has in common with those of the other lines. @param {Elem} field */
function seriesKind(field) {
  const name = field.getAttribute('name') || field.ariaLabel || field.getAttribute('placeholder') || (field.labels?.length ? wordingOf(field.labels[0]) : '');
  const cell = /** @type {HTMLTableCellElement | null} */ (/** @type {Element | null} */ (closest(field, 'td')));
  return tidy([roleOrTag(field), name.replace(/[\da-f]{8}[\da-f-]*|\d+/gi, '#'), cell?.cellIndex].join(' '));
}

/** @param {string} kind */
const seriesOf = (kind) => everywhere(SERIES_MEMBERS).filter((field) => isOnView(field) && seriesKind(field) === kind);

fovea.placeInSeries = (id) => {
  const control = controlBehind(must(elementOf(id)));
  const field = closest(control, SERIES_MEMBERS) ?? everywhere(SERIES_MEMBERS, controlAround(control)).find(isOnView);
  const all = field ? seriesOf(seriesKind(field)) : [];
  return field && all.includes(field) ? { kind: seriesKind(field), index: all.indexOf(field), count: all.length } : { kind: '', index: 0, count: 0 };
};

fovea.fieldInSeries = ({ kind, index }) => {
  const field = seriesOf(kind)[index];
  if (!field) return everywhere(FRAMES).filter(isOnView).map(partFor);
  // A styled control may hide its field behind a label.
  const shown = field.getBoundingClientRect().height < 4 ? field.labels?.[0] ?? must(parentOf(field)) : field;
  const isReached = () => {
    const { x, y } = middleOf(shown.getBoundingClientRect());
    const hit = elementAt(x, y);
    return !!hit && contains(must(parentOf(shown)), hit) && (contains(shown, hit) || !closest(hit, `${SERIES_MEMBERS},button,a`) || contains(hit, shown));
  };
  const wasReached = isReached();
  if (!wasReached) shown.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  return [{ own: { box: plainBox(shown.getBoundingClientRect()), isReached: wasReached } }];
};
