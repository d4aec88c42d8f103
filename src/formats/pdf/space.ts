// Where a page is empty. Distances are in points from the top left of the page as it is shown, so after rotation.
import { getResolvedPDFJS } from "unpdf";
import { type Page, textItems } from "./read.js";

/** The six numbers of a PDF transformation matrix. */
type Matrix = number[];

export interface Band {
  top: number;
  bottom: number;
}

export interface Space {
  width: number;
  height: number;
  /** The left margin of the page's own text. */
  left: number;
  /** From these distances to the page's own coordinates. */
  toPage: Matrix;
  /** Empty across the whole width, from top to bottom. */
  bands: Band[];
  /** Whether the first band is above all that the page has, with no background that would cover text drawn before it. */
  isTopClear: boolean;
}

const EDGE = 14;
const CLEARANCE = 3;

function bandOf([, b = 0, , d = 0, , f = 0]: Matrix, [x0 = 0, y0 = 0, x1 = 0, y1 = 0]: Iterable<number>): Band {
  const ys = [x0, x1].flatMap((x) => [y0, y1].map((y) => b * x + d * y + f));
  return { top: Math.min(...ys), bottom: Math.max(...ys) };
}

export async function operationsOf(page: Page) {
  const { OPS, AnnotationMode } = await getResolvedPDFJS();
  const names = new Map(Object.entries(OPS).map(([name, code]) => [code, name]));
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  return fnArray.map((code, index) => ({
    name: names.get(code) ?? "",
    args: (argsArray[index] ?? []) as unknown[],
  }));
}

async function graphicsOf(page: Page, toScreen: Matrix): Promise<Band[]> {
  const { OPS, Util } = await getResolvedPDFJS();
  const taken: Band[] = [];
  const saved: Matrix[] = [];
  let matrix = toScreen;
  for (const { name, args } of await operationsOf(page)) {
    if (name === "save" || name === "paintFormXObjectBegin") saved.push(matrix);
    if (name === "restore" || name === "paintFormXObjectEnd") matrix = saved.pop() ?? matrix;
    if (name === "transform") matrix = Util.transform(matrix, args);
    if (name === "paintFormXObjectBegin" && args[0]) matrix = Util.transform(matrix, args[0]);
    if (/^paint.*Image/.test(name)) taken.push(bandOf(matrix, [0, 0, 1, 1]));
    // A gradient has no bounds of its own, so it counts as a background.
    if (name === "shadingFill") taken.push({ top: 0, bottom: Number.POSITIVE_INFINITY });
    // A path that ends in `endPath` only clips, and draws nothing.
    if (name === "constructPath" && args[0] !== OPS.endPath && args[2]) taken.push(bandOf(matrix, args[2] as number[]));
  }
  return taken;
}

export async function spaceOf(page: Page): Promise<Space> {
  const { Util } = await getResolvedPDFJS();
  const { width, height, transform: toScreen } = page.getViewport({ scale: 1 });
  const items = (await textItems(page)).filter((item) => item.str.trim());
  const placed = items.map((item) => {
    const matrix = Util.transform(toScreen, item.transform);
    const length = item.width / (Math.hypot(item.transform[0], item.transform[1]) || 1);
    return { left: matrix[4], ...bandOf(matrix, [0, -0.25, length, 0.9]) };
  });
  const drawn = await graphicsOf(page, toScreen);
  // What is nearly as tall as the page is a background or a frame.
  const graphics = drawn.filter(({ top, bottom }) => bottom - top < height * 0.85);
  const bands: Band[] = [];
  let top = EDGE;
  const end = { top: height - EDGE + CLEARANCE, bottom: height };
  const occupied = [...placed, ...graphics, end].filter((band) => band.top <= end.top);
  for (const taken of occupied.sort((a, b) => a.top - b.top)) {
    if (taken.top - CLEARANCE > top) bands.push({ top, bottom: taken.top - CLEARANCE });
    top = Math.max(top, taken.bottom + CLEARANCE);
  }
  const margin = placed.reduce((least, item) => Math.min(least, item.left), width / 8);
  const isTopClear = bands[0]?.top === EDGE && graphics.length === drawn.length;
  return { width, height, left: Math.max(EDGE, margin), toPage: Util.inverseTransform(toScreen), bands, isTopClear };
}
