import { fileURLToPath } from "node:url";
import { type ContentBlock, type EmbeddedResourceResource, RequestError } from "@agentclientprotocol/sdk";
import { type AttachedBlock, fileBlock } from "../../context/attachments.ts";
import { detectEncoding } from "../../tools/files/encoding.ts";
import { pathIn } from "../../tools/paths.ts";

/** A file as the tools take it. A selection's lines, such as `#L3:9`, stay with its name. */
function nameOf(uri: string, workspace: string): string {
  const url = URL.parse(uri);
  return url?.protocol === "file:" ? pathIn(workspace, fileURLToPath(url)) + url.hash : uri;
}

async function attachmentOf(resource: EmbeddedResourceResource, name: string): Promise<AttachedBlock> {
  if ("text" in resource) return fileBlock(name, resource.text.replaceAll("\r\n", "\n"));
  const { blob, mimeType } = resource;
  if (mimeType?.startsWith("image/")) return { type: "image", data: blob, mimeType, name };
  const bytes = Buffer.from(blob, "base64");
  const encoding = mimeType === "application/pdf" ? undefined : await detectEncoding(bytes);
  if (!encoding) throw RequestError.invalidParams(undefined, `${name} is neither text nor an image`);
  return attachmentOf({ uri: resource.uri, text: encoding.decode(bytes).replace(/^\uFEFF/, "") }, name);
}

/** A mentioned file is named where it stood in the sentence. What the client sent of it is attached. */
export async function messageOf(
  blocks: readonly ContentBlock[],
  workspace: string,
): Promise<{ text: string; attached: AttachedBlock[] }> {
  let text = "";
  const attached: AttachedBlock[] = [];
  const append = (piece: string): void => {
    text += /\S$/.test(text.slice(-1)) && /^[^\s.,;:?!]/.test(piece) ? ` ${piece}` : piece;
  };
  // A name may begin with a dot, which is then no full stop.
  const appendName = (name: string): void => {
    text += /\S/.test(text.slice(-1)) ? ` ${name}` : name;
  };
  for (const block of blocks) {
    if (block.type === "text") append(block.text);
    else if (block.type === "image") attached.push({ type: "image", data: block.data, mimeType: block.mimeType });
    else if (block.type === "resource_link") appendName(nameOf(block.uri, workspace));
    else if (block.type === "resource") {
      const name = nameOf(block.resource.uri, workspace);
      appendName(name);
      attached.push(await attachmentOf(block.resource, name));
    } else throw RequestError.invalidParams(undefined, `Kochab takes no ${block.type} in a prompt`);
  }
  if (!text.trim() && attached.length === 0) throw RequestError.invalidParams(undefined, "the prompt is empty");
  return { text: text.trim(), attached };
}
