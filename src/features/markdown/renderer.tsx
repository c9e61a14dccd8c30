import { type ComponentProps, isValidElement, type ReactNode } from "react";
import { useTranslation } from "react-i18next";
// The core build has no HTML parser, so raw HTML stays text.
import { type Components, defaultComponents, Streamdown, type StreamdownProps } from "streamdown/core";
import { ExternalLink } from "../../ui/external-link.tsx";
import { CodeBlock } from "./code-block.tsx";
import type { MarkdownProps } from "./markdown.tsx";

/** Loading an image would tell its host what the model put in the address. */
function ImageLink({ src, alt }: ComponentProps<"img">): ReactNode {
  const { t } = useTranslation();
  return <ExternalLink href={src}>{t("markdown.image", { name: alt || src || "" })}</ExternalLink>;
}

function Fence({ children }: ComponentProps<"pre">): ReactNode {
  if (!isValidElement<{ className?: string; children?: string }>(children)) return null;
  const { className = "", children: code = "" } = children.props;
  return <CodeBlock language={className.replace("language-", "")} code={code.replace(/\n$/, "")} />;
}

/** Plain elements in place of Streamdown's styled ones: prose.css dresses them from the theme's tokens. */
const components = {
  ...Object.fromEntries(Object.keys(defaultComponents).map((tag) => [tag, tag])),
  a: ExternalLink,
  img: ImageLink,
  pre: Fence,
} as Components;

/** The default plugins vet addresses, which `ExternalLink` does for the only elements that have one. */
const rehypePlugins: StreamdownProps["rehypePlugins"] = [];

export function Renderer({ text, streaming }: MarkdownProps): ReactNode {
  return (
    <Streamdown
      className="prose space-y-3"
      components={components}
      rehypePlugins={rehypePlugins}
      parseIncompleteMarkdown={streaming}
      isAnimating={streaming}
    >
      {text}
    </Streamdown>
  );
}
