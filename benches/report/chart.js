import { formatFigure } from './figures.js';

const COLUMNS = 2;
const MARGIN = 20;
const PANEL_WIDTH = 420;
const HEADING_HEIGHT = 42;
const LINE_HEIGHT = 22;
const LABEL_WIDTH = 115;
const LONGEST_BAR = 215;

// The chart paints its own background, so it stays legible where the page's theme differs.
const STYLE = `
  text { font: 13px system-ui, sans-serif; fill: #1f2328 }
  .title { font-weight: 600; font-size: 14px }
  .note { fill: #59636e; font-size: 12px }
  .background { fill: #ffffff }
  .bar { fill: #8c959f }
  .bar.floor { fill: none; stroke: #8c959f }
  .bar.tabyard { fill: #0969da }
  @media (prefers-color-scheme: dark) {
    text { fill: #f0f6fc }
    .note { fill: #9198a1 }
    .background { fill: #0d1117 }
    .bar.tabyard { fill: #4493f8 }
  }
`;

/**
 * One panel of bars, each on its own scale from zero, for every charted row.
 * @param {import("../main.js").Report} report
 */
export function renderChart({ rows, drivers, environment, quick }) {
  const charted = rows.filter(row => row.chart);
  const panelHeight = HEADING_HEIGHT + drivers.length * LINE_HEIGHT + MARGIN;
  const width = COLUMNS * PANEL_WIDTH + 2 * MARGIN;
  const height = Math.ceil(charted.length / COLUMNS) * panelHeight + 2 * MARGIN;
  const panels = charted.map((row, index) => {
    const x = MARGIN + (index % COLUMNS) * PANEL_WIDTH;
    const y = MARGIN + Math.floor(index / COLUMNS) * panelHeight;
    return `<g transform="translate(${x} ${y})">\n${panel(row)}\n</g>`;
  });
  const caption =
    `${quick ? 'Quick run. ' : ''}${environment.browser} on ${environment.cores} cores. ` +
    'The floor is the bare DevTools protocol, reading plain text.';
  const size = `width="${width}" height="${height}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="0 0 ${width} ${height}" role="img">
<title>tabyard beside its peers and the bare protocol</title>
<style>${STYLE}</style>
<rect class="background" ${size} rx="6"/>
${panels.join('\n')}
${text(MARGIN, height - MARGIN + 4, caption, 'note')}
</svg>
`;
}

/** @param {import("../types.js").Row} row */
function panel({ label, unit, figures, chart }) {
  const largest = Math.max(...Object.values(figures));
  const bars = Object.entries(figures).flatMap(([driver, value], index) => {
    const y = HEADING_HEIGHT + index * LINE_HEIGHT;
    const length = value > 0 ? Math.ceil((value / largest) * LONGEST_BAR) : 0;
    return [
      text(0, y + 12, driver),
      `<rect class="bar ${driver}" x="${LABEL_WIDTH}" y="${y}" width="${length}" height="15"/>`,
      text(LABEL_WIDTH + length + 6, y + 12, formatFigure(value)),
    ];
  });
  const heading = [text(0, 14, label, 'title'), text(0, 31, `${unit}, ${chart} is better`, 'note')];
  return [...heading, ...bars].join('\n');
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} content
 * @param {string} [className]
 */
function text(x, y, content, className) {
  const escaped = content.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<text x="${x}" y="${y}"${className ? ` class="${className}"` : ''}>${escaped}</text>`;
}
