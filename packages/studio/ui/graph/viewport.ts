import type { Viewport } from '@xyflow/react';
import type { Camera } from '../shell/selection.ts';
import type { Size } from '../shell/use-size.ts';
import type { Box } from './arrange-boxes.ts';

const MARGIN = { x: 24, top: 20, bottom: 44 };
const MAX_ZOOM = 1.1;
/** If a graph fits only below this zoom, the view starts at its first step, at `PARTIAL_ZOOM`. */
const LEGIBLE_ZOOM = 0.45;
const PARTIAL_ZOOM = 0.8;

const getInnerSize = (pane: Size): Size => ({
  width: pane.width - 2 * MARGIN.x,
  height: pane.height - MARGIN.top - MARGIN.bottom,
});

function getFitZoom(content: Size, pane: Size): number {
  const inner = getInnerSize(pane);
  return Math.min(MAX_ZOOM, inner.width / content.width, inner.height / content.height);
}

/** Returns the pane height for a left-to-right layout with margins, or `undefined` if it is too wide to be legible. */
export function getPreferredHeight(horizontal: Size, width: number): number | undefined {
  const zoom = getFitZoom(horizontal, { width, height: Infinity });
  return zoom < LEGIBLE_ZOOM ? undefined : Math.ceil(horizontal.height * zoom) + 2 * (MARGIN.top + MARGIN.bottom);
}

/** Prefers the left-to-right layout, unless top-to-bottom fits at a clearly larger zoom. */
export function chooseLayout<Layout extends Size>(horizontal: Layout, vertical: Layout, pane: Size): Layout {
  return getFitZoom(vertical, pane) > Math.max(LEGIBLE_ZOOM, 1.15 * getFitZoom(horizontal, pane))
    ? vertical
    : horizontal;
}

export function getInitialViewport(content: Size, first: Box, pane: Size): Viewport {
  const inner = getInnerSize(pane);
  const fitZoom = getFitZoom(content, pane);
  const zoom = fitZoom >= LEGIBLE_ZOOM ? fitZoom : PARTIAL_ZOOM;
  const getOffset = (available: number, length: number, center: number): number =>
    length * zoom <= available + 1 ? (available - length * zoom) / 2 : Math.min(0, available / 2 - center * zoom);
  return {
    x: MARGIN.x + getOffset(inner.width, content.width, first.x),
    y: MARGIN.top + getOffset(inner.height, content.height, first.y + first.height / 2),
    zoom,
  };
}

export const toCamera = ({ x, y, zoom }: Viewport, pane: Size): Camera => [
  (pane.width / 2 - x) / zoom,
  (pane.height / 2 - y) / zoom,
  zoom,
];

export const toViewport = ([x, y, zoom]: Camera, pane: Size): Viewport => ({
  x: pane.width / 2 - x * zoom,
  y: pane.height / 2 - y * zoom,
  zoom,
});

/** Returns a viewport that shows the top left corner of `box`, or `undefined` if it is already visible. */
export function getViewportToReveal(box: Box, { x, y, zoom }: Viewport, pane: Size): Viewport | undefined {
  const [left, top] = [box.x * zoom + x, box.y * zoom + y];
  if (left >= 0 && top >= 0 && left + 120 * zoom <= pane.width && top + 50 * zoom <= pane.height) return undefined;
  return { x: pane.width / 3 - box.x * zoom, y: pane.height / 3 - box.y * zoom, zoom };
}
