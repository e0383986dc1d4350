// Paths count from the repository's root.
import js from '@eslint/js';
import globals from 'globals';

/** @param {string[]} names */
const given = (...names) => Object.fromEntries(names.map((name) => [name, /** @type {const} */ ('readonly')]));

/** @type {import('eslint').Linter.Config[]} */
export default [
  { ignores: ['.*/', 'bin/', 'dist/'] },
  js.configs.recommended,
  { linterOptions: { reportUnusedDisableDirectives: 'error' } },
  { files: ['browser/**', 'history/export/**'], languageOptions: { sourceType: 'script', globals: globals.browser } },
  // They run inside one strict function, so their names may shadow the window's.
  { files: ['browser/internal/js/inspect/*'], languageOptions: { sourceType: 'module' } },
  { files: ['browser/internal/js/pdf.js'], languageOptions: { globals: given('chrome') } },
  { files: ['cmd/fovea/internal/ui/web/*'], languageOptions: { globals: globals.browser } },
  { files: ['cmd/fovea/testdata/control.js'], languageOptions: { sourceType: 'script', globals: globals.browser } },
  { files: ['cmd/fovea/testdata/mcp_client.js'], languageOptions: { sourceType: 'commonjs', globals: globals.node } },
  { files: ['cmd/bench/eval/miniwob/*'], languageOptions: { sourceType: 'script', globals: { ...globals.browser, ...given('core') } } },
  { files: ['cmd/bench/peers/*', 'scripts/**'], languageOptions: { globals: globals.nodeBuiltin } },
];
