import { type ComponentType, type ReactNode, useEffect } from "react";
import { create } from "zustand";

/**
 * A component whose code loads when it is first shown. React's `lazy` would hold it back for 300 ms after its
 * fallback, which suits a network but not a file on the local disk.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props & { fallback?: ReactNode }> {
  const useCode = create<{ Loaded?: ComponentType<Props> }>(() => ({}));
  // biome-ignore lint/correctness/noComponentHookFactories: like `lazy`, this is called once, at module level
  return function OnDemand(props) {
    const { Loaded } = useCode();
    useEffect(() => {
      if (!Loaded) void load().then((Loaded) => useCode.setState({ Loaded }));
    }, [Loaded]);
    return Loaded ? <Loaded {...props} /> : props.fallback;
  };
}
