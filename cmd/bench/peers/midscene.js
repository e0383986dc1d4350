// Does one job as Midscene's guide to Playwright shows, and prints the result in fovea's shape.
// Midscene reads the model's settings from the environment.
import { PlaywrightAgent } from '@midscene/web/playwright/agent';
import { chromium } from 'playwright';

/** @type {PeerJob} */
const { task, url, chrome, viewport, cache } = JSON.parse(process.argv[2]);
const browser = await chromium.launch({ executablePath: chrome });
const page = await browser.newPage({ viewport });
await page.goto(url);
const agent = new PlaywrightAgent(page, cache ? { cache: { id: 'flow' } } : {});
const result = await agent.aiAct(task).then(
  (answer) => ({ status: 'success', answer }),
  (/** @type {Error} */ error) => ({ status: 'failed', reason: error.message }),
);
await agent.destroy();
await browser.close();
console.log(JSON.stringify(result));
