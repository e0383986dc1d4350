import { el, icon, sentence } from './dom.js';

const tones = {
  good: ['success', 'passed', 'recorded', 'saved', 'done', 'ok'],
  warn: ['unverified', 'needs_input', 'healed', 'unknown', 'running'],
  bad: ['failed', 'error', 'rejected'],
};
const labels = { success: 'Succeeded', needs_input: 'Needed you', running: 'Unfinished' };
const marks = { good: 'check', bad: 'cross' };

export const toneOf = (status) => Object.keys(tones).find((tone) => tones[tone].includes(status)) ?? 'plain';

export const labelOf = (status) => labels[status] ?? sentence(status);

export const pill = (status) => el('span', { className: 'pill', tone: toneOf(status) }, labelOf(status));

// checkedLine is an item of a list of the class "lines".
export const checkedLine = ({ text, status = '', note }) => el('li', { tone: toneOf(status) },
  icon(marks[toneOf(status)] ?? 'dash'),
  el('span', {}, text, status && el('span', { className: 'unseen' }, ` (${status})`), note && el('small', {}, sentence(note))));

export const count = (n, noun) => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

export const dollars = (amount) => `$${amount.toFixed(amount > 0 && amount < 1 ? 4 : 2)}`;

export function clock(seconds) {
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

export const duration = (seconds) => (seconds < 60 ? `${seconds.toFixed(1)} s` : `${clock(seconds)} min`);

export const facts = (...parts) => parts.filter(Boolean).join(' · ');
