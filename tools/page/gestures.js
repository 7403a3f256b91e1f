'use strict';
// Moves and zooms the timeline by mouse, wheel and fingers.
/* exported watchGestures */

const LEAST_DRAG_PX = 4;

/**
 * @param {HTMLElement} holder Only its canvases take part.
 * @param {View} view
 * @param {HTMLElement} ruler As wide as the view.
 * @param {(event: PointerEvent) => void} onTap
 */
function watchGestures(holder, view, ruler, onTap) {
  /** @type {Map<number, number>} Where each pointer that is down was last. */
  const pointers = new Map();
  let hasDragged = false;
  /** @param {number} clientX */
  const shareAt = (clientX) => (clientX - ruler.getBoundingClientRect().left) / ruler.clientWidth;

  holder.addEventListener('pointerdown', (event) => {
    if (!(event.target instanceof HTMLCanvasElement) || event.button !== 0) return;
    event.target.setPointerCapture(event.pointerId);
    hasDragged = pointers.size > 0;
    pointers.set(event.pointerId, event.clientX);
  });
  holder.addEventListener('pointermove', ({ pointerId, clientX }) => {
    const before = pointers.get(pointerId);
    if (before === undefined || (!hasDragged && Math.abs(clientX - before) < LEAST_DRAG_PX)) return;
    hasDragged = true;
    pointers.set(pointerId, clientX);
    const [, other] = [...pointers].find(([id]) => id !== pointerId) ?? [];
    if (other === undefined) return view.move(shareAt(before) - shareAt(clientX));
    // Fingers above one another would zoom without bounds.
    const apart = (/** @type {number} */ x) => Math.max(Math.abs(x - other), 20);
    view.zoom(apart(before) / apart(clientX), shareAt(other));
  });
  holder.addEventListener('pointerup', (event) => {
    if (pointers.delete(event.pointerId) && !hasDragged) onTap(event);
  });
  holder.addEventListener('pointercancel', ({ pointerId }) => pointers.delete(pointerId));
  holder.addEventListener(
    'wheel',
    (event) => {
      const { deltaX, deltaY, ctrlKey, metaKey, clientX } = event;
      const zooms = ctrlKey || metaKey;
      // A plain wheel scrolls the page, which a tall timeline would otherwise trap.
      if (!zooms && Math.abs(deltaX) <= Math.abs(deltaY)) return;
      event.preventDefault();
      if (zooms) view.zoom(1.01 ** Math.min(Math.max(deltaY, -40), 40), shareAt(clientX));
      else view.move(deltaX / ruler.clientWidth);
    },
    { passive: false },
  );
}
