import { el, icon, sentence } from './dom.js';

/** @type {Record<string, (string | undefined)[]>} */
const tones = {
  good: ['success', 'passed', 'recorded', 'saved', 'unchanged', 'done', 'ok'],
  warn: ['unverified', 'needs_input', 'healed', 'flaky', 'unknown', 'running'],
  bad: ['failed', 'error', 'rejected', 'not_found'],
  busy: ['change'],
};
/** @type {Partial<Record<string, string>>} */
const labels = { success: 'Succeeded', needs_input: 'Needed you', running: 'Unfinished', not_found: 'Not found', change: 'Would change' };
/** @type {Partial<Record<string, string>>} */
const marks = { good: 'check', bad: 'cross' };

/** @param {string | undefined} status */
export const toneOf = (status) => Object.keys(tones).find((tone) => tones[tone].includes(status)) ?? 'plain';

/** @param {string} status */
export const labelOf = (status) => labels[status] ?? sentence(status);

/** @param {string} status */
export const pill = (status) => el('span', { className: 'pill', tone: toneOf(status) }, labelOf(status));

// shownValue is what a field holds.
/** @param {string} text */
export const shownValue = (text) => (text ? el('bdi', {}, text) : el('i', {}, 'empty'));

// checkedLine is an item of a list of the class "lines".
/** @param {Line} line */
export const checkedLine = ({ text, status = '', note }) => el('li', { tone: toneOf(status) },
  icon(marks[toneOf(status)] ?? 'dash'),
  el('span', {}, text, status && el('span', { className: 'unseen' }, ` (${status})`), note && el('small', {}, sentence(note))));

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

/** @param {number} amount */
export const dollars = (amount) => `$${amount.toFixed(amount > 0 && amount < 1 ? 4 : 2)}`;

/** @param {number} seconds */
export function clock(seconds) {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

/** @param {number} seconds */
export const duration = (seconds) => (seconds < 60 ? `${seconds.toFixed(1)} s` : `${clock(seconds)} min`);

/** @param {(string | 0 | null | undefined)[]} parts */
export const facts = (...parts) => parts.filter(Boolean).join(' · ');
