export const $ = (id) => document.getElementById(id);

// el makes an element. A string among its children is always text.
export function el(tag, properties = {}, ...children) {
  const { tone, ...rest } = properties;
  const element = Object.assign(document.createElement(tag), rest);
  if (tone !== undefined) element.dataset.tone = tone;
  element.append(...children.filter(Boolean));
  return element;
}

export function icon(name) {
  const [svg, use] = ['svg', 'use'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  use.setAttribute('href', `#i-${name}`);
  svg.ariaHidden = 'true';
  svg.append(use);
  return svg;
}

// setText leaves the same text alone, which a screen reader would read out again.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// sentence starts a message with a capital, unless it starts with a name or an address.
export const sentence = (text) => text.replace(/^(?!fovea\b)[a-z](?=[a-z]*[ ,]|[a-z]*$)/, (first) => first.toUpperCase());

let toastTimer;

export function toast(text) {
  $('toast').textContent = sentence(text);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => $('toast').replaceChildren(), 4000 + 50 * text.length);
}

// attempt wraps the work of a control that has no form to show its failure in.
export const attempt = (work) => async (...args) => {
  try {
    await work(...args);
  } catch (error) {
    toast(error.message);
  }
};

// onSubmit does a form's work once at a time, and shows its failure in the form.
export function onSubmit(form, work) {
  const error = form.querySelector('.error');
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (form.ariaBusy === 'true') return;
    form.ariaBusy = 'true';
    error?.replaceChildren();
    try {
      await work(Object.fromEntries(new FormData(form)), event.submitter);
    } catch ({ message }) {
      if (error) error.textContent = sentence(message);
      else toast(message);
    }
    form.ariaBusy = 'false';
  };
}

export function submitOnEnter(textarea) {
  textarea.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    textarea.form.requestSubmit();
  });
}

// ask opens the dialog. accept is given the fields' values in order, and a failure of it keeps the
// dialog open. The promise tells whether it was accepted.
export function ask({ title, text = '', fields = [], yes, isDangerous = false, accept }) {
  const dialog = $('dialog');
  const inputs = fields.map(({ value = '', type = 'text', required = true }) => el('input', { value, type, required, autocomplete: 'off' }));
  $('dialog-title').textContent = title;
  $('dialog-text').textContent = text;
  $('dialog-fields').replaceChildren(...fields.map(({ label }, i) => el('label', {}, label, inputs[i])));
  Object.assign($('dialog-yes'), { textContent: yes, className: isDangerous ? 'primary danger' : 'primary' });
  $('dialog-no').onclick = () => dialog.close();
  dialog.querySelector('.error').replaceChildren();
  dialog.returnValue = '';
  onSubmit(dialog.querySelector('form'), async () => {
    await accept(inputs.map((input) => input.value));
    dialog.close('yes');
  });
  dialog.showModal();
  inputs[0]?.select();
  return new Promise((resolve) => { dialog.onclose = () => resolve(dialog.returnValue === 'yes'); });
}

// keep has a form's fields outlast a reload.
export function keep(form) {
  const named = [...form.elements].filter((field) => field.name);
  const property = (field) => (field.type === 'checkbox' ? 'checked' : 'value');
  const kept = JSON.parse(sessionStorage.getItem(form.id)) ?? {};
  for (const field of named.filter(({ name }) => name in kept)) {
    // A list that is filled later holds its choice until then.
    if (field.options?.length === 0) field.append(new Option(kept[field.name], kept[field.name]));
    field[property(field)] = kept[field.name];
  }
  addEventListener('pagehide', () => {
    sessionStorage.setItem(form.id, JSON.stringify(Object.fromEntries(named.map((field) => [field.name, field[property(field)]]))));
  });
}
