import { startAgentBrowser } from './agent-browser.js';
import { startFloor } from './floor.js';
import { startPlaywrightCore } from './playwright-core.js';
import { startPlaywrightMcp } from './playwright-mcp.js';
import { startTabyard } from './tabyard.js';

/** @typedef {import("../types.js").Driver} Driver */

/** @type {Record<string, (setup: import("../types.js").DriverSetup) => Promise<Driver>>} */
export const DRIVERS = {
  tabyard: startTabyard,
  floor: startFloor,
  'playwright-core': startPlaywrightCore,
  'playwright-mcp': startPlaywrightMcp,
  'agent-browser': startAgentBrowser,
};

export const PEERS = Object.keys(DRIVERS).filter(name => name !== 'tabyard' && name !== 'floor');
