import { openChecked, sampleClicks } from "./steps.js";
import { atMost, latencyRow } from "./verdicts.js";

/** @type {import("../types.js").Measure<import("../types.js").Summary>} */
export const click = {
  name: "click",
  async run(driver, { site, effort }) {
    const session = await openChecked(driver, site.url("task"));
    const time = await sampleClicks(session, effort.clicks);
    await session.close();
    return time;
  },
  rows(results) {
    const row = latencyRow("Click and read", results);
    const verdict = atMost(row.figures.tabyard / row.figures.floor, 2, "floor");
    return [{ ...row, verdict, chart: "lower" }];
  },
};
