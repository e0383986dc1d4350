/** @type {SuiteJob} */
const { chrome, viewport, out } = JSON.parse(process.env.FOVEA_BENCH_JOB ?? '');

export default {
  testMatch: 'suite.spec.js',
  workers: 1,
  outputDir: out,
  use: { viewport, launchOptions: { executablePath: chrome } },
};
