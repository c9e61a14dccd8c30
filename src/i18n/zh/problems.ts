import type { CORE_MESSAGES } from "../../../runtime/protocol/messages/core.ts";
import type { Translation } from "../translation.ts";

export const coreProblems: Translation<typeof CORE_MESSAGES> = {
  noWorkspace: "还没有打开文件夹。请先打开一个项目文件夹。",
  missingFolder: "文件夹 {{path}} 不存在。请选择其他文件夹。",
  noModel: "没有找到模型服务。请启动 Ollama、LM Studio、llama.cpp 或 vLLM，或填写服务地址。",
  noModelsOnServer: "{{url}} 上没有模型。请先在那里下载或加载一个，再重试。",
  badAddress: "“{{url}}”不是服务地址。请写成 http://localhost:8080 这样的形式，密钥另行填写。",
  badCertificate:
    "{{url}} 的证书不受信任（{{detail}}）。如果它由你或公司自己的证书颁发机构签发，请把该机构加入系统证书库并重启 Kochab；否则请检查地址和本机时间。",
  serverDown: "{{url}} 没有响应（{{detail}}）。请启动服务，或更正地址。",
  serverLoading: "{{url}} 还在加载模型。请稍后重试。",
  wrongAddress: "{{url}} 有响应，但不是模型服务（{{detail}}）。请检查地址和协议。",
  redirected: "{{url}} 重定向到了 {{target}}，没有向那里发送任何内容。如果你信任它，请改用那个地址。",
  keyRejected: "{{url}} 不接受这个 API 密钥（{{detail}}）。请填写正确的密钥后重试。",
  keyMissing: "{{url}} 需要 API 密钥。请在“模型与访问”中填写；命令行请设置 KOCHAB_API_KEY。",
  signInFailed: "登录失败：{{detail}}。请重新登录，或改用 API 密钥。",
  unknownModel: "{{url}} 上没有模型“{{model}}”。请从这些模型中选择：{{models}}。",
  toolsUnsupported: "模型 {{model}} 不能调用工具。请换一个模型，或切换到聊天。",
  toolsDisabled: "服务启动时没有开启工具调用。请加上 {{flags}} 重新启动，或切换到聊天。",
  rateLimited: "{{url}} 暂时拒绝请求（{{detail}}）。请稍后重试。",
  serverError: "{{url}} 报告了错误：{{detail}}。请查看服务日志后重试。",
  streamBroke: "{{url}} 的回复中断了（{{detail}}）。请确认服务仍在运行，再重试。",
  emptyStream:
    "{{url}} 接受了请求，却没有返回任何内容。提示词可能超出了它的上下文窗口：请查看服务日志，或填写实际的上下文上限。",
  promptTooLarge:
    "这次请求约需 {{tokens}} token，而模型的上下文窗口连同回答只有 {{limit}}。请缩短消息，或用更大的窗口加载模型。",
  instructionsTooLarge:
    "这次请求约需 {{tokens}} token，大部分用于说明和工具，而模型的上下文窗口只有 {{limit}}。请缩短 AGENTS.md 或系统提示词，或用更大的窗口加载模型。",
  pinsTooLarge:
    "这次请求约需 {{tokens}} token，其中很多是已固定的结果，而模型的上下文窗口只有 {{limit}}。请取消固定一部分后重试。",
  promptCut:
    "发送了约 {{sent}} token，服务只读取了 {{read}}，模型没有看到全部内容。请填写此服务实际的上下文上限，或用更大的窗口加载模型。",
  noAnswer: "模型没有给出回答就结束了，追问之后也是如此。请重试，或换一个模型。",
  unfinished: "模型说了下一步却没有去做，追问之后也是如此。请让它继续。",
  outputLimit: "回答达到输出上限，被截断了。请让模型继续，或降低推理强度。",
  toolLoop: "已停止：模型反复发出同一个 {{tool}} 调用，结果也相同。请给它一点提示，或换一个模型。",
  replyTooLarge: "已停止：{{url}} 发来的内容超过了任何模型单次回复的长度。请检查地址和模型服务的日志。",
  textLoop: "已停止：模型在不停地重复同一段文字。请重试，或换一个模型。",
  compactionFailed: "没能总结历史（{{detail}}）。内容没有丢失，请再试一次 /compact。",
  nothingToCompact: "历史已经不能再缩短了。",
  checkpointPruned: "那个检查点已被清理，为较新的检查点腾出空间，因此没有恢复任何内容。请选择较晚的一轮。",
  pullFailed: "Ollama 没能下载 {{model}}：{{detail}}。请检查名称后重试。",
  busy: "这一轮还在运行。请先停止它，或等它结束。",
  sessionInUse: "那个会话已在另一个窗口或命令中打开。请先在那里关闭，或新建会话。",
  sessionUnreadable: "无法打开会话 {{path}}（{{detail}}）。文件没有被改动，请新建会话。",
  newerDatabase: "{{path}} 由更新版本的 Kochab 写入，没有被改动。请更新 Kochab 后再打开。",
  workerRestarted: "智能体进程意外退出，已重新启动。所有已完成的消息都还在。",
  workerFailed: "智能体进程反复退出（{{detail}}）。请关闭此窗口后重新打开。",
  unexpected: "出错了：{{detail}}。请重试。",
};
