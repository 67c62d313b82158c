const ROWS_A_PAGE = 40;

/**
 * A bank statement as a PDF, with an empty cell in each row.
 * @param {number} pages
 */
export function statementPdf(pages) {
  const numbers = Array.from({ length: pages }, (_, page) => page);
  const font = '<</Font<</H<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>';
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages}/Kids[${numbers.map(page => `${3 + 2 * page} 0 R`).join(' ')}]>>`,
    ...numbers.flatMap(page => [
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources${font}/Contents ${4 + 2 * page} 0 R>>`,
      `<</Length ${drawing(page).length}>>stream\n${drawing(page)}\nendstream`,
    ]),
  ];
  let body = '%PDF-1.4\n';
  let places = '0000000000 65535 f \n';
  objects.forEach((object, index) => {
    places += `${String(body.length).padStart(10, '0')} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  });
  const size = objects.length + 1;
  return Buffer.from(
    `${body}xref\n0 ${size}\n${places}trailer<</Size ${size}/Root 1 0 R>>\nstartxref\n${body.length}\n%%EOF`,
  );
}

/** @param {number} page */
function drawing(page) {
  /** @type {(row: number, x: number, text: string) => string} */
  const cell = (row, x, text) => `BT /H 10 Tf ${x} ${780 - 18 * row} Td (${text}) Tj ET\n`;
  /** @type {(row: number) => string} */
  const line = row =>
    cell(row, 50, '2031-04-17') +
    cell(row, 150, `Payment ${page + 1}-${row}`) +
    cell(row, row % 2 ? 350 : 450, `${row}.50`);
  return Array.from({ length: ROWS_A_PAGE }, (_, row) => line(row)).join('');
}
