// The middle of the topmost control that a person would know by this name, once it can be used.
(/** @type {string} */ name) => {
  const scope = document.querySelector('dialog[open]') ?? document;
  /** @typedef {HTMLElement & Partial<Pick<HTMLInputElement, 'labels' | 'disabled'>>} Control */
  /** @param {Control} control */
  const namesOf = (control) => [control.ariaLabel, control.innerText, ...[...control.labels ?? []].map((label) => label.innerText)];
  const control = /** @type {Control[]} */ ([...scope.querySelectorAll('a, button, input, select, textarea')]).find((one) =>
    one.checkVisibility() && !one.disabled && namesOf(one).some((text) => text?.split('\n')[0].trim() === name));
  if (!control) return null;
  control.scrollIntoView({ block: 'nearest' });
  const { x, y, width, height } = control.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}
