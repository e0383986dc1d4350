import { AllCommunityModule, ModuleRegistry, createGrid } from 'ag-grid-community';
import { COUNTRIES, MOST_CREDIT, TERMS, post } from './shared.jsx';

ModuleRegistry.registerModules([AllCommunityModule]);

const main = document.querySelector('main');
main.style.height = '560px';
createGrid(main, {
  rowData: Array.from({ length: 2000 }, (_, i) => ({ company: `Supplier ${i + 1}`, country: COUNTRIES[i % COUNTRIES.length], terms: TERMS[0], credit: 1000 + i, start: '2026-01-05', insured: false })),
  defaultColDef: { editable: true, flex: 1 },
  columnDefs: [
    { field: 'company' },
    { field: 'country', cellEditor: 'agSelectCellEditor', cellEditorParams: { values: COUNTRIES } },
    { field: 'terms', cellEditor: 'agSelectCellEditor', cellEditorParams: { values: TERMS } },
    { field: 'credit', cellEditorParams: { max: MOST_CREDIT }, valueFormatter: ({ value }) => value?.toLocaleString('en', { style: 'currency', currency: 'USD' }) },
    { field: 'start' },
    { field: 'insured' },
  ],
  stopEditingWhenCellsLoseFocus: true,
  onCellValueChanged: ({ node, colDef, newValue }) => post({ row: node.rowIndex + 1, [colDef.field]: newValue }),
});
