// The entry of the part of the script that a document gets at its first call. `boot/` has run before it.

import { addCalls } from './boot/main.js';
import { captureCalls } from './capture/calls.js';
import { inputCalls } from './input/calls.js';
import { watchWidgetChoices } from './input/choice.js';
import { watchDrops } from './input/drop.js';
import { watchFormatted } from './input/formatted.js';
import { watchPresses } from './input/guard.js';
import { watchKeys } from './input/keys.js';
import { watchChoices } from './input/options.js';
import { pointerCalls } from './input/pointer/calls.js';
import { watchValidation } from './input/validation.js';
import { watchLeaving } from './input/verdict.js';
import { renderCalls } from './render/calls.js';
import { secretCalls } from './secret/calls.js';
import { sweepCalls } from './sweep/calls.js';
import { tabCalls } from './tab/calls.js';
import { targetCalls } from './target/calls.js';

watchPresses();
watchKeys();
watchDrops();
watchChoices();
watchFormatted();
watchValidation();
watchWidgetChoices();
watchLeaving();

addCalls({
  ...tabCalls,
  ...targetCalls,
  ...renderCalls,
  ...inputCalls,
  ...pointerCalls,
  ...captureCalls,
  ...sweepCalls,
  ...secretCalls,
});
