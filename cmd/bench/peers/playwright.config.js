/** @type {SuiteJob} */
const { chrome, viewport, out } = JSON.parse(process.env.FOVEA_BENCH_JOB ?? '');

export default {
  testMatch: 'suite.spec.js',
  workers: 1,
  // Playwright would follow the paths of this folder's tsconfig.json, which lead to types alone.
  tsconfig: '../../../scripts/lint/tsconfig.base.json',
  outputDir: out,
  use: { viewport, launchOptions: { executablePath: chrome } },
};
