import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";

/** Scroll positions are fractional on a scaled display. */
const BOTTOM_SLACK_PX = 2;

interface StickToBottom {
  scroller: RefObject<HTMLElement | null>;
  following: boolean;
  follow(): void;
}

/** Keeps a scroller at the end of its growing first child, until the user moves away from there. */
export function useStickToBottom(): StickToBottom {
  const scroller = useRef<HTMLElement>(null);
  // Handlers need the value within the frame, before React renders.
  const stuck = useRef(true);
  const [following, setFollowing] = useState(true);

  const stick = useCallback((value: boolean): void => {
    stuck.current = value;
    setFollowing(value);
  }, []);

  const follow = useCallback((): void => {
    stick(true);
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [stick]);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    let last = { top: 0, end: 0 };
    const measure = (): typeof last => ({ top: element.scrollTop, end: element.scrollHeight - element.clientHeight });

    const onResize = (): void => {
      if (stuck.current) element.scrollTop = element.scrollHeight;
      last = measure();
      if (last.end - last.top <= BOTTOM_SLACK_PX) stick(true);
    };
    const onScroll = (): void => {
      const now = measure();
      // Content that shrinks moves the position up too, and that is not the user leaving.
      if (now.top < last.top && now.end >= last.end) stick(false);
      else if (now.top > last.top && Math.min(now.end, last.end) - now.top <= BOTTOM_SLACK_PX) stick(true);
      last = now;
    };
    const onWheel = ({ deltaY }: WheelEvent): void => {
      if (deltaY < 0 && element.scrollTop > 0) stick(false);
    };
    // What the user opens should unfold downwards, not push its own title out of view.
    const onClick = ({ target }: MouseEvent): void => {
      if (target instanceof Element && target.closest("[aria-expanded=false]")) stick(false);
    };

    const observer = new ResizeObserver(onResize);
    observer.observe(element);
    observer.observe(element.firstElementChild);
    const listeners = new AbortController();
    const options = { passive: true, signal: listeners.signal };
    element.addEventListener("scroll", onScroll, options);
    element.addEventListener("wheel", onWheel, options);
    element.addEventListener("click", onClick, options);
    return () => {
      observer.disconnect();
      listeners.abort();
    };
  }, [stick]);

  return { scroller, following, follow };
}
