// Enters the rows of a JSON file into the ten-field form, as a hand-written Playwright loop does.
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright';

/** @type {PeerJob} */
const { url, chrome, viewport } = JSON.parse(process.argv[2]);
/** @type {Record<string, string>[]} */
const rows = JSON.parse(readFileSync('rows.json', 'utf8'));
const browser = await chromium.launch({ executablePath: chrome });
const page = await browser.newPage({ viewport });
for (const row of rows) {
  await page.goto(url);
  for (const column of ['Name', 'Email', 'Code', 'Phone', 'City', 'Price', 'Since', 'Notes']) {
    if (row[column]) await page.getByLabel(column).fill(row[column]);
  }
  if (row.Company) await page.getByLabel('Company').selectOption(row.Company);
  if (row.Active === 'yes') await page.getByLabel('Active').check();
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByText(`“${row.Name}” was added`).waitFor();
}
await browser.close();
