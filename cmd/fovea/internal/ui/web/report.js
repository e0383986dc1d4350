import { address, call, filePath } from './api.js';
import { $, el, messageOf, sentence } from './dom.js';
import { reportFile } from './run.js';

// A report runs no script. Its links to a site open beside the window, and its files download.
const SANDBOX = 'allow-same-origin allow-downloads allow-popups allow-popups-to-escape-sandbox';

// showReport shows a past run's report or, without a name, that of the latest job.
/** @param {string} name */
export async function showReport(name) {
  const wanted = location.hash;
  $('report-back').href = name ? '#runs' : '#run';
  $('report-folder').textContent = '';
  $('report-none').hidden = true;
  try {
    const path = name ? `runs/${filePath(name)}/report.html` : `output/${filePath(reportFile())}`;
    const folder = name && (await call('runs/open', { name })).folder;
    if (location.hash !== wanted) return;
    $('report-folder').textContent = $('report-folder').title = folder;
    $('view-report').append(el('iframe', { title: 'Report', sandbox: SANDBOX, src: address(path) }));
  } catch (failure) {
    $('report-none-text').textContent = `${sentence(messageOf(failure))}.`;
    $('report-none').hidden = false;
  }
}

// Back first leaves a report that another has led to, such as one test's.
$('report-back').onclick = (event) => {
  const frame = document.querySelector('iframe');
  const shown = frame?.contentDocument?.location;
  if (!frame || !shown || shown.protocol === 'about:' || shown.href.split('#')[0] === frame.src) return;
  event.preventDefault();
  history.back();
};
