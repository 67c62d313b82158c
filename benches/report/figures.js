/**
 * Three significant digits, but never a rounded whole part.
 * @param {number} value
 */
export function formatFigure(value) {
  const precision = value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString('en', precision);
}
