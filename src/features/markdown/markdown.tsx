import { Component, type ReactNode } from "react";
import { onDemand } from "../../ui/on-demand.tsx";

const Renderer = onDemand(async () => (await import("./renderer.tsx")).Renderer);

export interface MarkdownProps {
  text: string;
  streaming: boolean;
}

/** Shows the plain text while the renderer loads, and where a text defeats it, as thousands of nested quotes can. */
export class Markdown extends Component<MarkdownProps, { failed: boolean }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    const plain = <p className="verbatim text-base">{this.props.text}</p>;
    return this.state.failed ? plain : <Renderer {...this.props} fallback={plain} />;
  }
}
