import { address, filePath } from './api.js';
import { $, el, sentence } from './dom.js';
import { checkedLine, dollars, duration, facts, pill, toneOf } from './format.js';

const MOST_ENTRIES = 300;
const box = $('feed-box');
const feed = $('feed');

/** @param {string} className @param {string} text */
const paragraph = (className, text) => text && el('p', { className }, text);

/** @param {Entry} entry */
function entryRow({ kind, number, title, place = '', picture, text = '', status, lines, seconds, dollars: cost }) {
  return el('li', { className: `entry ${kind}`, tone: toneOf(status) },
    number && el('span', { className: 'number', ariaLabel: `Step ${number}` }, String(number)),
    status && pill(status),
    el('div', {},
      paragraph('title', title),
      paragraph('meta', place),
      paragraph('text', sentence(text)),
      lines && el('ul', { className: 'lines' }, ...lines.map(checkedLine)),
      picture && el('img', { src: address(`output/${filePath(picture)}`), alt: `The screen at which “${title}” failed`, onload: followFeed }),
      paragraph('meta', facts(seconds && duration(seconds), cost && dollars(cost)))));
}

// The feed follows its end, unless the person has scrolled up to read.
let follows = true;
let lastTop = 0;

export function followFeed() {
  if (follows) box.scrollTop = box.scrollHeight;
  lastTop = box.scrollTop;
}

box.onscroll = () => {
  follows = box.scrollHeight - box.scrollTop - box.clientHeight < 8 || (follows && box.scrollTop >= lastTop);
  lastTop = box.scrollTop;
};
new ResizeObserver(followFeed).observe(box);

/** @param {State} state */
export function extendFeed({ fresh, entries }) {
  if (fresh) {
    feed.replaceChildren();
    follows = true;
  }
  if (!entries?.length) return;
  feed.append(...entries.map(entryRow));
  while (feed.childElementCount > MOST_ENTRIES) feed.firstChild?.remove();
  followFeed();
}
