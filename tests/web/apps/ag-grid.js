import { AllCommunityModule, ModuleRegistry, createGrid } from 'ag-grid-community';

ModuleRegistry.registerModules([AllCommunityModule]);
// The first rows have the least balances, in falling order, so a sort moves rows that are already drawn.
const balanceOf = index => (index < 5 ? 5 - index : 100 + index);
createGrid(document.querySelector('#grid'), {
  columnDefs: [
    { field: 'customer', pinned: 'left', filter: true },
    { field: 'city' },
    { field: 'balance', editable: true },
  ],
  onCellValueChanged: ({ data }) => fetch(`/saved?${new URLSearchParams(data)}`),
  rowData: Array.from({ length: 10_000 }, (_, index) => ({
    customer: `Customer ${index + 1}`,
    city: ['Oslo', 'Lima', 'Pune'][index % 3],
    balance: balanceOf(index),
  })),
});
