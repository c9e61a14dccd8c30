import { Component, lazy, type ReactNode, Suspense } from "react";

const Renderer = lazy(() => import("./renderer.tsx"));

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
    if (this.state.failed) return plain;
    return (
      <Suspense fallback={plain}>
        <Renderer {...this.props} />
      </Suspense>
    );
  }
}
