export { TabyardToolset, type TabyardToolsetOptions } from './toolset.js';
