import { $, attempt, keep } from './dom.js';
import { loadLimits } from './limits.js';
import { showReport } from './report.js';
import { firstState, showRun } from './run.js';
import { showRuns } from './runs.js';
import { loadAccount, showSettings } from './settings.js';
import { showSheet } from './sheet.js';
import { showTask } from './task.js';
import { showTests } from './tests.js';

/** @type {Record<string, (argument: string) => unknown>} */
const views = { task: showTask, run: showRun, sheet: showSheet, tests: showTests, runs: showRuns, report: showReport, settings: showSettings };

const route = attempt(async () => {
  const [wanted, argument = ''] = location.hash.slice(1).split('/');
  const name = Object.hasOwn(views, wanted) ? wanted : 'task';
  const view = $(`view-${name}`);
  document.querySelector('iframe')?.remove();
  for (const other of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('main > section'))) other.hidden = other !== view;
  for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll('nav a'))) link.ariaCurrent = link.hash === `#${name}` ? 'page' : null;
  /** @type {HTMLElement} */ (view.querySelector('[data-focus]') ?? view.querySelector('h1')).focus();
  await views[name](decodeURIComponent(argument));
});

for (const form of document.forms) if (form.hasAttribute('data-kept')) keep(form);
const [account, state] = await Promise.all([loadAccount(), firstState, loadLimits()]);
if (!location.hash && state.job) history.replaceState(null, '', '#run');
if (!location.hash && !account.ready) history.replaceState(null, '', '#settings');
addEventListener('hashchange', route);
route();
