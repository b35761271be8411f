/** Returns the wall-clock duration of `work` in ms. */
export async function measureElapsed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
