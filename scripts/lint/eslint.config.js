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
  { files: ['browser/**'], languageOptions: { sourceType: 'script', globals: globals.browser } },
  // They run inside one strict function, so their names may shadow the window's.
  { files: ['browser/js/inspect/*'], languageOptions: { sourceType: 'module' } },
  { files: ['browser/js/pdf.js'], languageOptions: { globals: given('chrome') } },
  { files: ['scripts/**'], languageOptions: { globals: globals.nodeBuiltin } },
];
