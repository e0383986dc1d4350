// The DOM as these scripts use it, and what Go adds to their world.

/** Any element of a page, with the members that only some kinds have. */
interface Elem extends Element,
  Partial<Pick<HTMLElement, 'hidden' | 'innerText' | 'isContentEditable' | 'offsetHeight' | 'offsetWidth'>>,
  Partial<Pick<HTMLInputElement, 'alt' | 'checked' | 'disabled' | 'files' | 'form' | 'indeterminate' | 'labels' | 'list' |
    'maxLength' | 'multiple' | 'name' | 'placeholder' | 'readOnly' | 'size' | 'src' | 'type' | 'validationMessage' | 'value'>>,
  Partial<Pick<HTMLSelectElement, 'selectedOptions'>>,
  Partial<Pick<HTMLDataListElement, 'options'>>,
  Partial<Pick<HTMLLabelElement, 'control'>>,
  Partial<Pick<HTMLDetailsElement, 'open'>>,
  Partial<Pick<HTMLSlotElement, 'assignedNodes'>>,
  Partial<Pick<HTMLIFrameElement, 'contentDocument'>> {
  editContext?: { text: string } | null;
}

/** A document, a shadow root, or the top of a tree that is in neither. */
interface Root extends ParentNode, Partial<Pick<ShadowRoot, 'host' | 'mode'>>, Partial<Pick<Document, 'getElementById' | 'getSelection'>> {}

interface Node {
  getRootNode(): Root;
}

// HTML, SVG and MathML elements all have these.
interface Element extends Pick<HTMLElement, 'blur' | 'focus' | 'tabIndex'> {}

interface AnimationEffect {
  /** Every effect is a KeyframeEffect. */
  target: Element | null;
}

interface CSSStyleDeclaration {
  whiteSpaceCollapse: string;
}

interface WindowEventMap {
  /** roots.js sends it. */
  'fovea-root': FocusEvent;
  /** picker.js sends it. */
  'fovea-picker': Event;
}

// Bindings, by which a script calls Go.
declare function reportNativeControl(json: string): void;
declare function reportLines(json: string): void;
declare function reportEntries(json: string): void;
declare function reportFields(json: string): void;
declare var foveaRefused: ((json: string) => void) | undefined;
