// The flows of the suite benchmark, written as Playwright's guide has tests written.
import { expect, test } from 'playwright/test';

/** @type {SuiteJob} */
const { urls: [form, list, long], copies } = JSON.parse(process.env.FOVEA_BENCH_JOB ?? '');

for (let copy = 1; copy <= copies; copy++) {
  test(`a form ${copy}`, async ({ page }) => {
    await page.goto(form);
    await page.getByLabel('Name').fill('Wren Osterby');
    await page.getByLabel('Email').fill('wren@example.com');
    await page.getByLabel('Postcode').fill('WX4 2QL');
    await page.getByRole('button', { name: 'Find addresses' }).click();
    await page.getByLabel('4 Quay Lane').check();
    await page.getByLabel('Note').fill('Ring twice');
    await page.getByLabel('Express').check();
    await page.getByLabel('Gift wrap').check();
    await page.getByLabel('Accept the terms').check();
    await page.getByRole('button', { name: 'Send' }).click();
    await expect(page.getByText('Sent.')).toBeVisible();
  });

  test(`a list ${copy}`, async ({ page }) => {
    await page.goto(list);
    await page.getByPlaceholder('Town').fill('Fennick');
    await page.getByRole('button', { name: 'Largest first' }).click();
    await page.getByRole('button', { name: 'Open order 27', exact: true }).click();
    await page.getByPlaceholder('Note').fill('Call first');
    await page.getByLabel('Urgent').check();
    await page.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByText('Saved.')).toBeVisible();
  });

  test(`a long page ${copy}`, async ({ page }) => {
    await page.goto(long);
    await page.getByLabel('Part one is read').check();
    await page.getByLabel('Part two is read').check();
    await page.getByPlaceholder('Comment').fill('All is well');
    await page.getByRole('button', { name: 'Send' }).click();
    await expect(page.getByText('Sent.')).toBeVisible();
  });
}
