// The wording by which English and Chinese thinking shows what a sentence is for.

/** Matches any of the English phrases as whole words, or any of the Chinese ones anywhere. */
function cue(english: string[], chinese: string[]): RegExp {
  return new RegExp(`\\b(?:${english.join("|").replaceAll("'", "['’]")})\\b|${chinese.join("|")}`, "i");
}

/** What a digest is for. A sentence that `states` a role says so; one that `suggests` it only has its shape. */
export interface Role {
  states: RegExp;
  suggests: RegExp;
}

export const CAUSE: Role = {
  states: cue(
    [
      "root cause|culprit|caused by|due to|turns out|boils down to|stems from|comes down to|there it is",
      "(?:problem|issue|bug|cause|reason|mistake|catch) (?:here )?(?:is|was)",
      "(?:that|this|which)(?:'s| is) why|which explains|(?:fails?|happens|breaks) because",
    ],
    ["根本原因|根因|根源|原因(?:是|在于|就是)|问题(?:就?出在|在于|是)|是因为|原来(?!的)|导致|造成|罪魁祸首|症结"],
  ),
  suggests: cue(
    [
      "because|since|while|whereas|never|always|only|every|instead of|without|twice|missing|by default|defaults to",
      "(?<=, )(?:so|but|which|yet|and)|therefore|thus|hence|means|ends? up|causes?|causing",
    ],
    ["因为|由于|所以|因此|于是|结果|却|从来?[没未不]|每次|总是|默认|只有|缺少|漏了|没[有写]|，而|，但|就[会被把]"],
  ),
};

export const CONCLUSION: Role = {
  states: cue(
    [
      "(?:fix|solution|answer|conclusion|remedy|workaround|approach|option|plan) (?:here )?(?:is|was|would be)",
      "(?:fix|solution|answer|conclusion|decision)(?=:)|to fix (?:this|it|that)|fixed (?:it |this )?by",
      "go(?:ing)? with|decided?|settled? on|in (?:short|summary|conclusion)",
      "I(?:'ll| will) (?:add|change|replace|move|switch|remove|set|wrap|update|rewrite|make|use)",
      "I(?:'ve| have)? (?:added|changed|replaced|moved|switched|removed|set|wrapped|updated|rewrote|made)",
    ],
    ["(?:修复|解决)(?:方[法案式]|办法)|结论是|综上|总之|决定|改[成为用]|换[成用]|采用|就可以了|即可"],
  ),
  suggests: cue(
    [
      "(?:add|switch|wrap|pin|pass|convert|revert|guard|call|set|drop|bump|swap)(?:[pt]?(?:ed|ing))?",
      "(?:us|chang|replac|mov|remov|renam|updat|rais|increas|delet|disabl|enabl)(?:e|ed|ing)|instead",
    ],
    ["加上|加[一了个入]|添加|增加|去掉|删[掉除]|移[除到]|挪到|替换|设[为成置]|调[大小到整]|升级|回退|把"],
  ),
};

export const VERIFICATION: Role = {
  states: cue(
    [
      "(?:tests?|specs?|checks?|suite|build|all|both|everything|\\d+) (?:now |all |still )?(?:pass(?:es|ed)?|succeeds?)",
      "passing|green|verified|confirm(?:ed|s)|measured|no longer|(?:no|zero|0) (?:more )?(?:errors|failures|warnings)",
      "(?:works|passes|succeeds) now|now (?:works|passes|succeeds)|(?:is|are) gone|exit(?:s|ed)? (?:with )?(?:code )?0",
    ],
    [
      "(?:测试|用例|全部|都|验证|编译|构建)(?:已经?)?通过|通过了|全绿|不再|没有?再|恢复正常|(?<!的)成功|确认了|实测|消失了",
    ],
  ),
  suggests: cue(
    ["re-?ran|ran|runs|now|after(?:wards)?|again|stay(?:s|ed)|returns|down (?:from|to)|dropped|took|takes|this time"],
    ["跑了|重跑|重新|再[跑试测]|之后|现在|这次|降到|稳定在|返回|一致|正常|耗时"],
  ),
};

export const NEXT_STEP: Role = {
  states: cue(
    [
      "next steps?|next(?=[,:])|follow[- ]up|to-?do|remaining|remains to|left to do|not yet|recommend|suggest",
      "still (?:needs?|ha(?:s|ve) to|to be)|(?:should|must|needs? to) also|(?:they|user)(?:'ll| will)? (?:should|needs?|must)",
    ],
    ["下一步|接下来|后续|还[需要得]|仍需|剩下|待办|尚未|还没|建议|提醒|记得"],
  ),
  suggests: cue(
    ["later|eventually|separately|in (?:the )?future|worth|yet|mention|tomorrow"],
    ["以后|另外|回头|最好|单独|留[给到]"],
  ),
};

/** A guess, which counts for little, and for nothing once it is withdrawn. */
export const GUESS = cue(
  [
    "maybe|perhaps|possibl[ey]|possibility|probably|likely|presumably|might|may be|could|suspect(?:ed)?|wonder",
    "guess|hunch|theory|hypothesis|first thought|at first|initially|I think|seems?|looks like|smells like|what if|what about",
  ],
  ["可能|也许|或许|大概|恐怕|估计|怀疑|猜|会不会|是不是|难道|莫非|似乎|好像|像是|以为|一开始|第一反应|假设"],
);

/** Takes back what came just before, however firmly that was put. */
export const RETRACTION = cue(
  [
    "^(?:(?:wait|hmm|oh|actually|but)\\W+)*(?:no(?=[,.!]| ?—)|nope)|scratch that|never mind|on second thought",
    "(?:that|this|it)(?:'s not| is not| isn't| wasn't| can't be) (?:it|that|right)|I was wrong|so much for|red herring",
    "(?:not|isn't|wasn't|can't be) the (?:cause|problem|issue|culprit|explanation|reason)|dead end|rul(?:ed?|es) (?:\\w+ )?out",
    "(?:doesn't|does not|wouldn't|can't) explain|(?:that|this|it) (?:won't|wouldn't|didn't) (?:work|help)",
  ],
  ["(?:^|[，,])不对[，。！,]|不是(?:这个|它|这里)|不是.{0,12}的(?:问题|原因)|排除|[想猜搞]错了|不成立|说不通|解释不了"],
);

/** Ends a guess, but says nothing against a firm statement: "the schema is fine" may follow the true cause. */
export const DISMISSAL = cue(
  [
    "^(?:so )?not|so not|(?:it's|it is) not|unrelated|irrelevant|non-starter|no (?:difference|change|effect)",
    "(?:is|are|looks?|was|were) (?:all )?(?:fine|correct|normal)|same (?:error|result|failure)",
    "still (?:fails|happens|crashes|there|the same)|(?:won't|wouldn't|didn't|doesn't) (?:work|help|matter)",
  ],
  [
    "^不是|无关|没有?关系|没有?问题|是正常的|对不上|不可行|行不通|没有?用[，。]|算了|还是(?:一样|照样|报错|失败|不行)|依旧|依然",
  ],
);

/** Says that the sentence before it was the find. */
export const RECOGNITION = cue(
  ["that's it|that's the (?:bug|problem|cause|one)|(?:that|this) (?:explains|matches|fits)|bingo|found it|there's the"],
  ["就是(?:这里|这个|它)|说得通|对上了|找到原因|难怪|怪不得"],
);

/** Talk about the request, the reply or the next look, all of which the history holds anyway. */
export const FILLER = cue(
  [
    "the user (?:wants|is asking|asks|asked|says|said|reports|pasted|mentioned)|^user (?:says|wants|asks|reports)",
    "let(?: me|'s| us)(?! (?:add|change|replace|move|switch|remove|set|wrap|update|use|fix)\\b)",
    "(?:need to|I'll|I should) (?:\\w+ )?(?:look|read|find|figure|understand|reproduce|gather|think)|step by step",
    "final answer|(?:the|my|a short) (?:reply|response|summary)|write it up|respond|(?:structure|together|write) the answer",
  ],
  [
    "用户(?:说|想|问|反馈|提到|希望|要求|让我)|帮用户|让我|我(?:需要|应该|得)?先|看看|看一下|想想|分析一下|了解一下|验证一下",
    "回复用户|告诉用户。|最终回答|的回答|整理一下|语气|简洁",
  ],
);

export const QUESTION = /[?？]["'”’)）」*]*$/;

/** Names, paths, numbers and quoted code: what a later turn cannot guess. */
export const DETAIL = /`|\d|[a-z][A-Z]|[A-Z]{2}|\w[_./(=-]\w|\(\)|\p{Script=Han} ?[a-zA-Z]/u;
