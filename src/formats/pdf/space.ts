// Where a page is empty. Distances are in points from the top left of the page as it is shown, so after rotation.
import { getResolvedPDFJS } from "unpdf";
import { type Page, textItems } from "./read.js";

export type Matrix = [number, number, number, number, number, number];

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
}

export const EDGE = 14;
const CLEARANCE = 3;

const times = ([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix => [
  a * g + c * h,
  b * g + d * h,
  a * i + c * j,
  b * i + d * j,
  a * k + c * l + e,
  b * k + d * l + f,
];

function bandOf([, b, , d, , f]: Matrix, [x0 = 0, y0 = 0, x1 = 0, y1 = 0]: Iterable<number>): Band {
  const ys = [x0, x1].flatMap((x) => [y0, y1].map((y) => b * x + d * y + f));
  return { top: Math.min(...ys), bottom: Math.max(...ys) };
}

export async function operationsOf(page: Page) {
  const { OPS, AnnotationMode } = await getResolvedPDFJS();
  const names = new Map(Object.entries(OPS).map(([name, code]) => [code, name]));
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const operations = fnArray.map((code, index) => ({
    name: names.get(code) ?? "",
    args: (argsArray[index] ?? []) as unknown[],
  }));
  return { operations, clipOnly: OPS.endPath };
}

async function graphicsOf(page: Page, toScreen: Matrix): Promise<Band[]> {
  const { operations, clipOnly } = await operationsOf(page);
  const taken: Band[] = [];
  const saved: Matrix[] = [];
  let matrix = toScreen;
  for (const { name, args } of operations) {
    if (name === "save" || name === "paintFormXObjectBegin") saved.push(matrix);
    if (name === "restore" || name === "paintFormXObjectEnd") matrix = saved.pop() ?? matrix;
    if (name === "transform") matrix = times(matrix, args as Matrix);
    if (name === "paintFormXObjectBegin" && args[0]) matrix = times(matrix, args[0] as Matrix);
    if (/^paint.*Image/.test(name)) taken.push(bandOf(matrix, [0, 0, 1, 1]));
    if (name === "constructPath" && args[0] !== clipOnly && args[2]) taken.push(bandOf(matrix, args[2] as number[]));
  }
  return taken;
}

export async function spaceOf(page: Page): Promise<Space> {
  const { width, height, transform } = page.getViewport({ scale: 1 });
  const toScreen = transform as Matrix;
  const items = (await textItems(page)).filter((item) => item.str.trim());
  const placed = items.map((item) => {
    const matrix = times(toScreen, item.transform as Matrix);
    const length = item.width / (Math.hypot(item.transform[0], item.transform[1]) || 1);
    return { left: matrix[4], ...bandOf(matrix, [0, -0.25, length, 0.9]) };
  });
  // What is nearly as tall as the page is a background or a frame.
  const graphics = (await graphicsOf(page, toScreen)).filter(({ top, bottom }) => bottom - top < height * 0.85);
  const bands: Band[] = [];
  let top = EDGE;
  const end = { top: height - EDGE + CLEARANCE, bottom: height };
  for (const taken of [...placed, ...graphics, end]
    .filter((band) => band.top <= end.top)
    .sort((a, b) => a.top - b.top)) {
    if (taken.top - CLEARANCE > top) bands.push({ top, bottom: taken.top - CLEARANCE });
    top = Math.max(top, taken.bottom + CLEARANCE);
  }
  const [a, b, c, d, e, f] = toScreen;
  const det = a * d - b * c;
  const toPage = [d, -b, -c, a, c * f - d * e, b * e - a * f].map((value) => value / det) as Matrix;
  const left = Math.max(
    EDGE,
    placed.reduce((least, item) => Math.min(least, item.left), width / 8),
  );
  return { width, height, left, toPage, bands };
}
