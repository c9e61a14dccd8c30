const MENTION =
  /error|fail|fatal|panic|exception|traceback|assert|denied|refused|not found|no such|cannot|can't|unable|undefined ref|segmentation|timed out|not ok|ERR!|[✗✘✖×❌]|错误|錯誤|失败|失敗|异常|異常|出错|报错|无法|找不到|未通过|不通过|エラー/i;

const COUNT_OF_NONE =
  /\b(0|no|zero|without) (\w+ )?(errors?|fail\w*|exceptions?)\b|\b(errors?|fail\w*)\s*[:=]?\s*0(?![\w.])|(?<!\d)0\s*[个個项]?\s*(错误|錯誤|失败|失敗)|(错误|錯誤|失败|失敗)数?\s*[:：]?\s*0(?![\w.])|(没有|无|未发现)(错误|失败|异常)/gi;

const STARTS_AS_PASS = /^\W*?([✓✔√]|ok\b|PASS(ED)?\b)/;
const ENDS_AS_PASS =
  /(\b(?<!not |\d )ok|\b(?<!\d )passed|[✓✔√]|(?<![未不]|\d\s?[个個项]?)(通过|成功))\W*(\d+(\.\d+)? ?(m?s|%)\W*)?$/i;

const VERDICT =
  /\b(FAIL(ED|URE)?|ERROR|FATAL|Traceback|not ok|panicked)\b|ERR!|\b([Ee]rror|[Ff]atal|panic|[Ff]ailed)( ?\[?[A-Z]+\d+\]?)?:|\w(Error|Exception)\b( \[\w+\])?(:|$)|\b[1-9]\d* (fail|error)|^\s*[✗✘✖×❌]|失败|失敗|未通过|(错误|錯誤|异常|異常)\s*[:：]/;

const STARTS_AS_FAILURE = /^\W*?(\w*(Error|Exception|error):|FAIL|ERROR|not ok|[✗✘✖×❌]|错误|錯誤)(?![处處])/;

interface ErrorSign {
  /** The word that made the line suspect. */
  keyword: string;
  /** Whether it reports a failure, and does not just mention one. */
  isVerdict: boolean;
}

/** Null for ordinary lines, and for those such as "0 errors" and "handles errors ... ok". */
export function errorSign(line: string): ErrorSign | null {
  if (!MENTION.test(line) || STARTS_AS_PASS.test(line)) return null;
  const claim = line.replace(COUNT_OF_NONE, "");
  const keyword = claim.match(MENTION)?.[0].toLowerCase();
  if (!keyword || (ENDS_AS_PASS.test(claim.slice(-40)) && !STARTS_AS_FAILURE.test(claim))) return null;
  return { keyword, isVerdict: VERDICT.test(claim) };
}
