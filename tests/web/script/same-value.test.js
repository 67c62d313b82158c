// Which forms of a value count as that value.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isSameValue } from '../../../src/page/script/input/same-value.js';

// Each is what was typed, what the field holds, and the page's language if that is not English.
const SAME = [
  ['quiet', 'QUIET'],
  ["O'Brien ", 'O’Brien'],
  ['', '__/__'],
  ['5', '$5.00'],
  ['1500', '1,500'],
  ['1500', '1.500', 'de'],
  ['1234.5', '1.234,50 €'],
  ['1234567', '12,34,567'],
  ['-0.5', '-.50'],
  ['40', '40 %'],
  ['07', '7'],
  ['0931', '09/31'],
  ['5550123456', '(555) 012-3456'],
  ['5550123456', '+1 (555) 012-3456'],
  ['555-012-3456', '5550123456'],
  ['424242421234', '4242 4242 1234'],
  ['de89 3704', 'DE893704'],
  ['2031-04-17', '04/17/2031'],
  ['2031-04-17', 'Thu, April 17th, 2031'],
  ['2031-04-17 14:45', '17.04.2031 14:45:00'],
  ['4/5/2031', '04/05/2031'],
  ['14:45', '2:45 PM'],
];
const OTHER = [
  ['1.5', '15'],
  ['250', '2.50'],
  ['050', '0.50'],
  ['100', '10000'],
  ['1500', '1.500'],
  ['1500', '1,500', 'de'],
  ['-5', '5'],
  ['5', '-5'],
  ['5', '5k'],
  ['5 kg', '5 lb'],
  ['01234', '1234'],
  ['Ann', 'Annette'],
  ["O'Brien", 'OBrien'],
  ['Mill Lane', 'MillLane'],
  ['Zoë', 'Zoe'],
  ['', '0'],
  ['+49 30 1234567', '49301234567'],
  ['1.2.3', '123'],
  ['a1@b.example', 'a1b.example'],
  ['14:45', '01:45'],
  ['14:45', '2:45 AM'],
  ['2031-04-05', '20/31/0405'],
  ['04/05/2031', '2031-05-04'],
  ['2031-04-17 14:45', '2031-04-17'],
  ['Order 2031-04-17', '2031-04-17'],
];

for (const [examples, isSame] of [
  [SAME, true],
  [OTHER, false],
]) {
  for (const [typed, held, language = 'en'] of examples) {
    test(`${held} is ${isSame ? '' : 'not '}${typed} in ${language}`, () =>
      assert.equal(isSameValue(held, typed, language), isSame));
  }
}
