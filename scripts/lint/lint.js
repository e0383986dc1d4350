// Runs ESLint and tsc on all the repository's JavaScript. Each file belongs to a tsconfig.json.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { ESLint } from 'eslint';
import config from './eslint.config.js';

const here = path.dirname(fileURLToPath(import.meta.url));
const root = path.join(here, '../..');
// Go joins the files of this folder in name order.
const JOINED = path.join(root, 'browser/internal/js/inspect');

/** @param {string} text */
function fail(text) {
  console.error(text);
  process.exitCode = 1;
}

/** @param {string} file @param {number} line @param {import('eslint').Linter.LintMessage} found */
const report = (file, line, found) =>
  fail(`${path.relative(root, file)}:${line}:${found.column}: ${found.message} (${found.ruleId ?? 'eslint'})`);

/** lintJoined checks files as the one script that they become. @param {ESLint} eslint @param {string[]} files */
async function lintJoined(eslint, files) {
  const texts = files.map((file) => readFileSync(file, 'utf8'));
  const origins = files.flatMap((file, i) => texts[i].split('\n').map((_, line) => ({ file, line: line + 1 })));
  const [{ messages }] = await eslint.lintText(texts.join('\n'), { filePath: files[0] });
  for (const found of messages) report(origins[found.line - 1].file, origins[found.line - 1].line, found);
}

/** projectOf returns the nearest tsconfig.json. @param {string} file */
function projectOf(file) {
  for (let folder = path.dirname(file); folder.startsWith(root); folder = path.dirname(folder)) {
    const project = path.join(folder, 'tsconfig.json');
    if (existsSync(project)) return project;
  }
  return null;
}

/** checkTypes runs tsc on a project, and returns the files that it read. @param {string} project */
function checkTypes(project) {
  const tsc = path.join(here, 'node_modules/typescript/bin/tsc');
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, '--noEmit', '--listFiles', '-p', project], { cwd: root, encoding: 'utf8' });
  const lines = stdout.split(/\r?\n/);
  if (status !== 0) fail(lines.filter((line) => !path.isAbsolute(line)).join('\n') + stderr);
  return lines.filter(path.isAbsolute).map(path.normalize);
}

const eslint = new ESLint({ cwd: root, overrideConfigFile: true, overrideConfig: config });
const results = await eslint.lintFiles('.');
const files = results.map(({ filePath }) => filePath).sort();
for (const { filePath, messages } of results) {
  if (path.dirname(filePath) !== JOINED) messages.forEach((found) => report(filePath, found.line, found));
}
await lintJoined(eslint, files.filter((file) => path.dirname(file) === JOINED));

const typed = new Set([...new Set(files.map(projectOf))].flatMap((project) => (project ? checkTypes(project) : [])));
for (const file of files) {
  if (!typed.has(file)) fail(`${path.relative(root, file)}: no tsconfig.json includes it`);
}
