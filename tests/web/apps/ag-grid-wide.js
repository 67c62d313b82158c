import { AllCommunityModule, ModuleRegistry, createGrid } from 'ag-grid-community';

ModuleRegistry.registerModules([AllCommunityModule]);
const month = number => ({ headerName: `M${number}`, valueGetter: ({ data }) => `${data.shop}.${number}` });
const quarter = number => ({ headerName: `Q${number}`, children: [2, 1, 0].map(back => month(3 * number - back)) });
createGrid(document.querySelector('#grid'), {
  columnDefs: [
    { field: 'shop', pinned: 'left', width: 100 },
    ...[1, 2, 3, 4].map(quarter),
    { field: 'total', pinned: 'right', width: 100 },
  ],
  rowData: Array.from({ length: 60 }, (_, index) => ({ shop: index + 1, total: 10 * (index + 1) })),
});
