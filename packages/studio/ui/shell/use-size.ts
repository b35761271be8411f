import { useLayoutEffect, useState, type RefObject } from 'react';

export interface Size {
  width: number;
  height: number;
}

export function useSize(element: RefObject<HTMLElement | null>): Size | undefined {
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const target = element.current!;
    const updateSize = (): void => {
      const { clientWidth: width, clientHeight: height } = target;
      setSize((previous) => (previous?.width === width && previous.height === height ? previous : { width, height }));
    };
    // The observer's first call would take effect one frame later.
    updateSize();
    const observer = new ResizeObserver(updateSize);
    observer.observe(target);
    return () => observer.disconnect();
  }, [element]);
  return size;
}
