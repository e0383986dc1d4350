// Checkboxes, radio buttons and switches, and where a click reaches one.
/** @param {Elem} toggle */
const isTicked = (toggle) => (toggle.matches('input') ? toggle.checked : !toggle.matches(TOGGLES) ? !!drawnTick(toggle) : (toggle.ariaChecked ?? toggle.ariaPressed) === 'true');

// toggleNear finds the toggle that an element is, labels or styles.
/** @param {Elem} element */
function toggleNear(element) {
  const control = closest(element, TOGGLES) ?? closest(element, 'label')?.control ?? controlBehind(element);
  if (control.matches(TOGGLES)) return control;
  if (control.matches('a[href],button,input,select,textarea')) return null;
  const drawn = drawnAround(element);
  if (drawn) return isDrawnToggle(drawn) ? drawn : null;
  for (let at = /** @type {Maybe<Elem>} */ (element), level = 0; at && at !== document.body && level < 3; at = parentOf(at), level++) {
    const toggles = everywhere(`${TOGGLES},${DRAWN_TOGGLES}`, at).filter((toggle) => toggle.matches(TOGGLES) || isDrawnToggle(toggle));
    if (toggles.length) return toggles.length === 1 ? toggles[0] : null;
  }
  return null;
}

/** @param {Elem | null} toggle */
const describeToggle = (toggle) => toggle && {
  id: identify(toggle),
  name: captionOf(toggle) || wordsOf(toggle),
  checked: isTicked(toggle),
  mixed: !!toggle.indeterminate || toggle.ariaChecked === 'mixed',
  disabled: isSwitchedOff(toggle),
  isRadio: toggle.matches('[type=radio],[role$=radio]'),
};

fovea.toggleNear = (id) => describeToggle(toggleNear(must(elementOf(id))));
fovea.toggle = (id) => (elementOf(id)?.isConnected ? describeToggle(must(elementOf(id))) : null);

// facesOf lists what can be clicked for a control. A styled one hides behind a label or a neighbour.
/** @param {Elem} control */
function facesOf(control) {
  const stand = !control.matches('input') ? [] : control.matches(TOGGLES) ? [...control.labels ?? [], control.nextElementSibling, parentOf(control)] : [frameOf(control)];
  return [control, ...stand, ...control.labels ?? []].filter((face) => face !== null).filter((face) => face !== document.body && face.checkVisibility());
}

// spotOn returns a point where a click lands on a face, and on no link or other control in it.
/** @param {Elem} face @param {Elem} control */
function spotOn(face, control) {
  for (const { left, top, width, height } of face.getClientRects()) {
    for (const x of [left + width / 2, left + Math.min(6, width / 4), left + width - Math.min(6, width / 4)]) {
      const hit = elementAt(x, top + height / 2);
      const inner = hit && closest(hit, 'a[href],button,input,select,textarea');
      const isOther = control.matches(TOGGLES) ? inner && inner !== control && inner !== face && contains(face, inner)
        // In the box of a list, an icon may take a choice out.
        : face !== control && closest(hit, 'button,[role=button],[role=img],svg');
      if (contains(face, hit) && !isOther) return { x, y: top + height / 2 };
    }
  }
  return null;
}

// reach returns a point at which to click a control, after scrolling to it if that is asked for.
fovea.reach = async ({ id, scroll }) => {
  const control = elementOf(id);
  if (!control?.isConnected) return null;
  for (const face of facesOf(control)) {
    if (scroll) {
      face.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
      // The documents around this one follow a frame later.
      await fovea.nextFrame();
      await fovea.nextFrame();
    }
    const spot = spotOn(face, control);
    if (spot) return spot;
  }
  return null;
};
