// Colours, by the names that a person would give them.

/** CSS's basic colours that their hue alone would call something else. */
const EXACT_COLOURS = new Map([
  ['0,255,0', 'lime'],
  ['0,0,128', 'navy'],
  ['0,128,128', 'teal'],
  ['128,128,0', 'olive'],
  ['128,0,0', 'maroon'],
  ['165,42,42', 'brown'],
]);
/** @type {[number, string][]} each name holds up to that many degrees */
const HUE_NAMES = [
  [15, 'red'],
  [45, 'orange'],
  [70, 'yellow'],
  [165, 'green'],
  [195, 'cyan'],
  [255, 'blue'],
  [290, 'purple'],
  [320, 'magenta'],
  [345, 'pink'],
  [360, 'red'],
];
const LEAST_ALPHA = 13;

const MAX_KNOWN_COLOURS = 1000;

/** @type {Map<string, string>} */
const namesByColour = new Map();
/** @type {OffscreenCanvasRenderingContext2D | undefined} A canvas knows every notation and colour space that a style can use. */
let pen;

/**
 * @param {string} css
 * @returns {string} '' for what is transparent, or no colour
 */
export function colourNameOf(css) {
  let name = namesByColour.get(css);
  if (name !== undefined) return name;
  pen ??= /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
  );
  pen.clearRect(0, 0, 1, 1);
  pen.fillStyle = 'transparent';
  pen.fillStyle = css;
  pen.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
  name =
    alpha < LEAST_ALPHA
      ? ''
      : (EXACT_COLOURS.get(`${red},${green},${blue}`) ?? colourName(red / 255, green / 255, blue / 255));
  if (namesByColour.size < MAX_KNOWN_COLOURS) namesByColour.set(css, name);
  return name;
}

/** @type {(name: string) => boolean} */
export const isHue = name => !/^(|white|gray|black)$/.test(name);

/**
 * @param {number} red from 0 to 1, as the others
 * @param {number} green
 * @param {number} blue
 */
function colourName(red, green, blue) {
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  const [chroma, lightness] = [most - least, (most + least) / 2];
  if (chroma < 0.1 || (chroma < 0.17 && lightness < 0.65 && lightness > 0.25))
    return lightness > 0.94 ? 'white' : lightness < 0.17 ? 'black' : 'gray';
  const sector =
    most === red ? (green - blue) / chroma : most === green ? 2 + (blue - red) / chroma : 4 + (red - green) / chroma;
  const hue = (sector * 60 + 360) % 360;
  const name = HUE_NAMES.find(([limit]) => hue < limit)?.[1] ?? 'red';
  if (name === 'red') return lightness > 0.78 ? 'pink' : hue > 10 && hue < 20 && most < 0.65 ? 'brown' : name;
  if (name === 'magenta' || name === 'pink') return most < 0.7 ? 'purple' : name;
  if (name === 'orange' && most < 0.7) return 'brown';
  if (name === 'yellow' && most < 0.6) return 'olive';
  return name === 'cyan' && most < 0.65 ? 'teal' : name;
}
