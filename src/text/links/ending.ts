// Where a URL in running text ends. Linkifiers disagree: GitHub's goes on to the next space, and linkify-it stops at most
// punctuation. So a URL is cut where a person would cut it, but only if going on leads nowhere else.

/** Scripts that put no space after a URL. */
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}";
const CUT = new RegExp(
  `["'\`>|{},]|(?<!//)\\[|(?![\\0-\\x7f])[\\p{P}\\p{S}\\p{No}\\p{Co}]|(?<=[a-zA-Z0-9])[(${UNSPACED}]`,
  "u",
);
/** The top-level domains in those scripts, from IANA's root zone. */
const UNSPACED_ENDINGS =
  `คอม ไทย みんな アマゾン クラウド グーグル コム ストア セール ファッション ポイント 世界 中信 中国 中國 中文网
  亚马逊 企业 佛山 信息 健康 八卦 公司 公益 台湾 台灣 商城 商店 商标 嘉里 嘉里大酒店 在线 大拿 天主教 娱乐 家電 广东 微博 慈善 我爱你
  手机 招聘 政务 政府 新加坡 新闻 时尚 書籍 机构 淡马锡 游戏 澳門 点看 移动 组织机构 网址 网店 网站 网络 联通 谷歌 购物 通販 集团
  電訊盈科 飞利浦 食品 餐厅 香格里拉 香港 닷넷 닷컴 삼성 한국`.split(/\s+/);
const LETTER = `(?:(?![${UNSPACED}ー])[\\p{L}\\p{M}])`;
/** A browser takes the ideographic full stop for a dot. */
const LONGER_HOST = new RegExp(
  `^[a-z]|%[\\da-f]{2}|\\.${LETTER}{2}|[.。](?:${LETTER}{2,63}|${UNSPACED_ENDINGS.join("|")})(?!\\p{L})`,
  "iu",
);
/** More of a path or a query, or a word so long that it may be an encoded URL. */
const MORE_URL = /[/\\?&=%][\w.%-]|[\w+-]{24}/;
const CLIMBS = /(?:[/\\]|%(?:25)*(?:2f|5c))(?:\.|%(?:25)*2e){2}/i;
/** No sentence touches a host for this long. */
const MAX_AUTHORITY = 2000;
const OPENERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** Leaves off the sentence's own punctuation, and a bracket that the URL did not open. */
export function trimmed(url: string): string {
  let end = url.length;
  for (; end > 0; end--) {
    const last = url[end - 1] as string;
    const opener = OPENERS[last];
    const isSentence = opener ? url.length - end > 8 || !url.includes(opener) : `.,;:!?*_~'"’”»。，>`.includes(last);
    if (!isSentence) break;
  }
  return url.slice(0, end);
}

/** Where the sentence seems to go on, in text that starts with a URL and has no space. */
export function cutIn(run: string): number {
  const at = run.search(CUT);
  return at < 0 ? run.length : at;
}

export const endsInHost = (head: string): boolean => !/[/\\?#]/.test(head.replace(/^(?:[a-z]+:)?\/\//i, ""));

/** Whether text that touches a host makes another host of it. No browser takes a host with a bar or a bracket. */
export function changesHost(tail: string, isLabel: boolean): boolean {
  const authority = tail.slice(0, MAX_AUTHORITY).split(/[/\\?#]/, 1)[0] ?? "";
  if (authority.length === MAX_AUTHORITY || authority.includes("@")) return true;
  // A host ends at its port, and one with an empty label leads nowhere.
  const host = authority.normalize("NFKC").replace(/\p{Default_Ignorable_Code_Point}|(?::|\.\.).*/gu, "");
  return !isLabel && LONGER_HOST.test(host);
}

export const climbs = (tail: string): boolean => CLIMBS.test(tail);

/** Whether text that touches a path reads as more of the URL. After a delimiter of markup it never does. */
export const continuesPath = (tail: string): boolean => !/^["`>}]/.test(tail) && MORE_URL.test(tail);
