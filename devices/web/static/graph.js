// A review's chances over the game, as a small graph that can be tapped.

/** @import { Review } from "glowboard/messages" */

import { h } from "./dom.js";

/** @typedef {{ name: string, ink: string }} Side */

const [WIDTH, HALF] = [300, 36];

/**
 * The first side's share is below the line, so the line rises with its chances.
 * @param {Review} review
 * @param {Side[]} sides
 * @param {number} ply
 * @param {(ply: number) => void} show
 */
export function chancesGraph({ chances = [], mistakes, total }, sides, ply, show) {
  const x = (/** @type {number} */ at) => (WIDTH * at) / (total || 1);
  const y = (/** @type {number} */ at) => HALF * (1 - (chances[at] ?? 0));
  const judged = chances.flatMap((worth, at) => (worth === null ? [] : at));
  if (judged.length < 2) return null;
  const line = `M${judged.map((at) => `${x(at)} ${y(at)}`).join("L")}`;
  const share = (/** @type {Side} */ { ink }, /** @type {number} */ side) =>
    h("path.share", { d: `${line}V${side ? 0 : 2 * HALF}H${x(judged[0])}z`, vars: { ink } });
  const onclick = (/** @type {MouseEvent & { currentTarget: Element }} */ event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const at = (WIDTH * (event.x - left)) / width;
    // A tap near a mistake goes to that mistake.
    const far = (/** @type {number} */ each) => Math.abs(x(each) - at);
    const near = mistakes.map((each) => each.ply).filter((each) => far(each) < 8);
    show(near.sort((one, other) => far(one) - far(other))[0] ?? Math.round((total * at) / WIDTH));
  };
  const name = (/** @type {Side} */ { name }) => h("bdi", {}, name);
  return h(
    "figure.chances",
    {},
    h(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${2 * HALF}`, role: "img", "aria-label": "Chances", onclick },
      sides.map(share),
      h("path.level", { d: `M0 ${HALF}H${WIDTH}` }),
      h("path.course", { d: line }),
      h("path.now", { d: `M${x(ply)} 0V${2 * HALF}` }),
      mistakes.map(({ ply: at, exact }) =>
        h("circle", { cx: x(at), cy: y(at), r: 3.5, classes: { exact } }),
      ),
    ),
    h("figcaption.quiet", {}, "Up is good for ", name(sides[0]), ", down for ", name(sides[1])),
  );
}
