// Does one job as Magnitude's quick start shows, and prints the result in fovea's shape.
import { startBrowserAgent } from 'magnitude-core';

/** @type {PeerJob} */
const { task, url, chrome, viewport, baseUrl, model } = JSON.parse(process.argv[2]);
const agent = await startBrowserAgent({
  url,
  telemetry: false,
  llm: { provider: 'openai-generic', options: { baseUrl, model } },
  browser: { launchOptions: { executablePath: chrome, headless: true }, contextOptions: { viewport } },
});
const result = await agent.act(task).then(
  () => ({ status: 'success' }),
  (/** @type {Error} */ error) => ({ status: 'failed', reason: error.message }),
);
await agent.stop();
console.log(JSON.stringify(result));
