// Seeded text for the scripted sessions: the same on every run, and no two pieces alike.

export type Language = "en" | "zh";

const words = (text: string): string[] => text.trim().split(/\s+/);

const NOUNS = words(`account address basket batch bucket budget buffer cache cart channel client column coupon cursor
  customer discount draft entry event export feed filter group header image index invoice item label ledger limit
  locale member message note offer order owner page parcel payment period price product profile queue quota rate
  receipt record refund region report route rule sample schedule score slot stock supplier ticket token vendor`);
const VERBS = words(`add apply bind build check clear close collect compare copy count create decode encode fetch find
  flush format group hash join list load lock map match merge move open pack parse patch pick print prune queue read
  reduce render reset resolve round save scan send sign sort split store sync trim update verify wrap`);
const CHINESE_NOUNS =
  words(`账户 地址 购物车 批次 预算 缓存 渠道 客户 优惠券 折扣 草稿 事件 报表 发票 商品 标签 账本 会员
  消息 订单 包裹 付款 价格 队列 配额 收据 记录 退款 地区 路线 规则 排期 库存 供应商 工单 仓库 合同 税率 运费 积分`);
const CHINESE_VERBS = words(`添加 合并 校验 清理 关闭 汇总 比较 复制 统计 创建 解析 查询 刷新 格式化 分组 加载 锁定 匹配
  迁移 打印 读取 渲染 重置 保存 扫描 发送 签收 排序 拆分 同步 更新 审核 归档 导出 冻结`);

/** A linear congruential generator, whose high bits choose. */
function picker(seed: number): <Item>(items: readonly Item[]) => Item {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return <Item>(items: readonly Item[]) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)] as Item;
  };
}

function vocabulary(seed: number, language: Language): Record<"noun" | "verb", () => string> {
  const pick = picker(seed);
  const [nouns, verbs] = language === "en" ? [NOUNS, VERBS] : [CHINESE_NOUNS, CHINESE_VERBS];
  return { noun: () => pick(nouns), verb: () => pick(verbs) };
}

function repeat(count: number, make: () => string | string[]): string[] {
  const lines: string[] = [];
  while (lines.length < count) lines.push(...[make()].flat());
  return lines.slice(0, count);
}

/** TypeScript of 14 tokens a line, or in Chinese a specification. */
export function sourceLines(seed: number, count: number, language: Language = "en"): string[] {
  const { noun, verb } = vocabulary(seed, language);
  if (language === "zh") {
    return repeat(
      count,
      () => `- ${verb()}${noun()}之前，系统先${verb()}对应的${noun()}，再由${noun()}服务${verb()}结果。`,
    );
  }
  const type = (): string => noun().replace(/^./, (first) => first.toUpperCase());
  return repeat(count, () => {
    const [input, other] = [noun(), `${noun()}Options`];
    return [
      `/** Helps to ${verb()} each ${noun()} of the ${input}. */`,
      `export function ${verb()}${type()}${type()}(${input}: ${type()}, ${other}: ${type()}): ${type()}[] {`,
      `  const found = ${input}.${noun()}List.filter((each) => each.${noun()} !== ${other}.${noun()});`,
      `  if (found.length > ${other}.max${type()}) return ${verb()}${type()}(found, ${input}.${noun()});`,
      `  return found.map((each) => ${verb()}${type()}(each, ${other}.${noun()}));`,
      "}",
    ];
  });
}

/** A test runner's lines, of 4 tokens each in English. Their words differ, so that they do not collapse as repeats. */
export function passingLines(seed: number, count: number, language: Language): string[] {
  const { noun, verb } = vocabulary(seed, language);
  return repeat(count, () => (language === "en" ? `ok ${verb()} ${noun()}` : `通过 ${verb()}${noun()}`));
}

/** 100 to 150 tokens. */
export function thinking(seed: number, language: Language): string {
  const { noun, verb } = vocabulary(seed, language);
  const sentences =
    language === "en"
      ? [
          `Let me think about how this code has to ${verb()} the ${noun()}.`,
          `At first it looked as if the ${noun()} were stale, but the caller does ${verb()} it every time.`,
          `The real cause is that we ${verb()} the ${noun()} before the ${noun()} is ready, so the old value is used.`,
          `That also explains why the ${noun()} is right on the second call.`,
          `A small fix is enough here, and the code that has to ${verb()} each ${noun()} can stay as it is.`,
          `I should not guess about the ${noun()}, since the tools can show me.`,
          `Next I will take one more step and see what it says about the ${noun()}.`,
        ]
      : [
          `先想一想这里应该怎样${verb()}${noun()}。`,
          `起初我以为是${noun()}过期了，但调用方每次都会${verb()}它。`,
          `真正的原因是${noun()}还没准备好就去${verb()}${noun()}，所以用到了旧的值。`,
          `这也解释了为什么第二次调用时${noun()}是对的。`,
          `改动很小就够了，负责${verb()}${noun()}的部分可以保持原样。`,
          `如果只看${noun()}的名字，很容易把它和${noun()}弄混。`,
          `下一步用工具确认一下${noun()}的情况，不靠猜测。`,
        ];
  return sentences.join(language === "en" ? " " : "");
}
