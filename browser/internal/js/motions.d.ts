// What watch.js tells a wait.

interface MotionBox { x: number; y: number; w: number; h: number }
interface Watcher {
  motions: (milliseconds: number) => Record<'moving' | 'news' | 'frames', MotionBox[]> & { size: { x: number; y: number } };
}
