// What stands beside the browser while a person records a test, or enters a row by hand.
import { call } from './api.js';
import { $, ask, el, icon, sentence, setText } from './dom.js';
import { shownValue } from './format.js';
import { aim, gesture, gesturesSent } from './hand.js';

/** @type {Handwork} */
let hand = { path: '', unique: '', row: null, why: '' };

$('record-check').onclick = () => aim($('record-check'), (box) => {
  gesture({ kind: 'mark', ...box, text: $('record-statement').value });
  $('record-statement').value = '';
});
$('record-statement').onkeydown = (event) => {
  if (event.key === 'Enter' && $('record-check').ariaPressed !== 'true') $('record-check').click();
};

$('record-unique').onclick = () => {
  gesture({ kind: 'paste', text: hand.unique });
  $('stage-input').focus();
};

$('record-save').onclick = () => ask({
  title: 'Save the test',
  fields: [{ label: 'What it tests', required: false }, { label: 'File', value: hand.path }],
  yes: 'Save',
  async accept([text, file]) {
    await gesturesSent();
    await call('gestures', [{ kind: 'finish', accept: true, text, file }]);
  },
});

$('record-discard').onclick = () => ask({
  title: 'Discard this recording?', text: 'No test is saved.', yes: 'Discard', isDangerous: true, accept: () => gesture({ kind: 'finish', accept: false }),
});

$('row-done').onclick = () => gesture({ kind: 'finish', accept: true });
$('row-skip').onclick = () => gesture({ kind: 'finish', accept: false });

/** @param {RowCell} cell @param {number} index */
function cellRow({ column, value, fields }, index) {
  const button = el('button', { type: 'button', ariaLabel: `Put ${column} into a field`, title: 'Click this, and then its field in the page' },
    el('span', { className: 'column' }, column), shownValue(value),
    fields && el('small', { tone: 'good' }, icon('check'), fields.join(', ')));
  button.onclick = () => aim(button, ({ x, y }) => gesture({ kind: 'put', x, y, count: index }));
  return el('li', {}, button);
}

/** @param {State} state */
export function drawHandwork(state) {
  const { row, why } = state.hand;
  const isFree = state.lent && !state.prompt;
  $('record-dock').hidden = !isFree || !state.hand.unique;
  $('row-dock').hidden = !isFree || !row;
  if (row && JSON.stringify(row) !== JSON.stringify(hand.row)) {
    setText($('row-title'), `Row ${row.line} needs you`);
    $('row-cells').replaceChildren(...row.cells.map(cellRow));
  }
  setText($('row-why'), state.done ? `${sentence(why)}.` : '');
  for (const refusal of document.querySelectorAll('.handwork .error')) setText(refusal, sentence(state.screen.refusal));
  ({ hand } = state);
}
