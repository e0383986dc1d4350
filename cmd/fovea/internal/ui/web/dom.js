/** @template {string} ID @param {ID} id */
export const $ = (id) => /** @type {ElementByID<ID>} */ (document.getElementById(id));

// el makes an element. A string among its children is always text.
/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag @param {Properties<Tag>} properties @param {Child[]} children */
export function el(tag, properties, ...children) {
  const { tone, ...rest } = properties;
  /** @type {HTMLElementTagNameMap[Tag]} */
  const element = Object.assign(document.createElement(tag), rest);
  if (tone !== undefined) element.dataset.tone = tone;
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/** @param {string} name */
export function icon(name) {
  const [svg, use] = ['svg', 'use'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  use.setAttribute('href', `#i-${name}`);
  svg.ariaHidden = 'true';
  svg.append(use);
  return svg;
}

// setText leaves the same text alone, which a screen reader would read out again.
/** @param {Node} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// sentence starts a message with a capital, unless it starts with a name or an address.
/** @param {string} text */
export const sentence = (text) => text.replace(/^(?!fovea\b|localhost\b)[a-z](?=[a-z]*[ ,]|[a-z]*$)/, (first) => first.toUpperCase());

/** @type {number | undefined} */
let toastTimer;

/** @param {string} text */
export function toast(text) {
  $('toast').textContent = sentence(text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $('toast').replaceChildren(), 4000 + 50 * text.length);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

// attempt wraps the work of a control that has no form to show its failure in.
/** @type {<Args extends unknown[]>(work: (...args: Args) => unknown) => (...args: Args) => Promise<void>} */
export const attempt = (work) => async (...args) => {
  try {
    await work(...args);
  } catch (error) {
    toast(messageOf(error));
  }
};

// valuesOf is for a form without a file field.
/** @param {HTMLFormElement} form */
export const valuesOf = (form) => /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));

// onSubmit does a form's work once at a time, and shows its failure in the form.
/** @param {HTMLFormElement} form @param {(values: Record<string, string>, button: HTMLButtonElement | null) => unknown} work */
export function onSubmit(form, work) {
  const error = form.querySelector('.error');
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === 'true') return;
    form.ariaBusy = 'true';
    error?.replaceChildren();
    try {
      await work(valuesOf(form), /** @type {HTMLButtonElement | null} */ (event.submitter));
    } catch (failure) {
      const message = messageOf(failure);
      if (error) error.textContent = sentence(message);
      else toast(message);
    }
    form.ariaBusy = 'false';
  };
}

/** @param {HTMLTextAreaElement} textarea */
export function submitOnEnter(textarea) {
  textarea.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    textarea.form?.requestSubmit();
  });
}

// ask opens the dialog. accept is given the fields' values in order, and a failure of it keeps the
// dialog open. The promise tells whether it was accepted.
/** @param {Question} question @returns {Promise<boolean>} */
export function ask({ title, text = '', fields = [], yes, isDangerous = false, accept }) {
  const dialog = $('dialog');
  const inputs = fields.map(({ value = '', type = 'text', required = true }) => (type === 'textarea'
    ? el('textarea', { value, required, rows: 4 })
    : el('input', { value, type, required, autocomplete: 'off' })));
  $('dialog-title').textContent = title;
  $('dialog-text').textContent = text;
  $('dialog-fields').replaceChildren(...fields.map(({ label }, i) => el('label', {}, label, inputs[i])));
  Object.assign($('dialog-yes'), { textContent: yes, className: isDangerous ? 'primary danger' : 'primary' });
  $('dialog-no').onclick = () => dialog.close();
  dialog.querySelector('.error')?.replaceChildren();
  dialog.returnValue = '';
  onSubmit(/** @type {HTMLFormElement} */ (dialog.querySelector('form')), async () => {
    await accept(inputs.map((input) => input.value), inputs.map((input) => ('files' in input ? input.files?.[0] : undefined)));
    dialog.close('yes');
  });
  dialog.showModal();
  inputs[0]?.select();
  return new Promise((resolve) => { dialog.onclose = () => resolve(dialog.returnValue === 'yes'); });
}

// keep has a form's fields outlast a reload.
/** @param {HTMLFormElement} form */
export function keep(form) {
  const named = /** @type {(HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement)[]} */ ([...form.elements]).filter((field) => field.name);
  /** @param {Element} field @returns {field is HTMLInputElement & {type: 'checkbox'}} */
  const isCheckbox = (field) => field.matches('[type=checkbox]');
  /** @type {Record<string, string | boolean>} */
  const kept = JSON.parse(sessionStorage.getItem(form.id) ?? '{}');
  for (const field of named.filter(({ name }) => name in kept)) {
    const value = kept[field.name];
    // A list that is filled later holds its choice until then.
    if (field.matches('select') && field.length === 0) field.append(new Option(String(value), String(value)));
    Object.assign(field, isCheckbox(field) ? { checked: value } : { value });
  }
  addEventListener('pagehide', () => {
    sessionStorage.setItem(form.id, JSON.stringify(Object.fromEntries(named.map((field) => [field.name, isCheckbox(field) ? field.checked : field.value]))));
  });
}

// The second click of a double click was not meant for a control that has only just appeared there, as Finish does after Stop.
let firstClicked = { control: /** @type {Element | null} */ (null), label: '' };
addEventListener('click', (event) => {
  const control = event.target instanceof Element ? event.target.closest('a, button') : null;
  const label = control?.textContent ?? '';
  if (event.detail < 2) firstClicked = { control, label };
  if (!control || (control === firstClicked.control && label === firstClicked.label)) return;
  event.preventDefault();
  event.stopPropagation();
}, true);
