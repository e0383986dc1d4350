import { call } from './api.js';
import { $, attempt, onSubmit } from './dom.js';

const form = $('limits-form');
const fields = form.elements;
const NUMBERS = /** @type {const} */ (['steps', 'minutes', 'dollars']);
/** @type {Limits} */
let own = {};

/** @param {LimitsView} view */
function draw(view) {
  const { fixed, defaults } = view;
  ({ own } = view);
  for (const name of NUMBERS) {
    Object.assign(fields[name], { value: fixed[name] ?? own[name] ?? '', placeholder: defaults[name] ?? 'No limit', disabled: name in fixed });
  }
  Object.assign(fields.hosts, { value: (fixed.hosts ?? own.hosts ?? []).join(', '), disabled: 'hosts' in fixed });
  Object.assign(fields.insecure, { checked: Boolean(fixed.insecure ?? own.insecure), disabled: 'insecure' in fixed });
  $('limits-fixed').hidden = Object.keys(fixed).length === 0;
}

export const loadLimits = attempt(async () => draw(await call('limits')));

form.oninput = () => $('limits-saved').replaceChildren();
onSubmit(form, async () => {
  const limits = { ...own };
  for (const name of NUMBERS) if (!fields[name].disabled) limits[name] = Number(fields[name].value);
  if (!fields.hosts.disabled) limits.hosts = fields.hosts.value.split(/[\s,;]+/).filter(Boolean);
  if (!fields.insecure.disabled) limits.insecure = fields.insecure.checked;
  draw(await call('limits/set', limits));
  $('limits-saved').textContent = 'Saved. They hold from the next new run on.';
});
