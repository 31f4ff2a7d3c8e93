// @ts-check
// The strings of the help on patterns.

import { addStrings } from '../language.js';

addStrings({
  help: ['Pattern help', '检索式帮助'],
  helpTry: ['Click an example to try it. Hits may overlap, and never cross a line.', '点击例子即可检索。命中可以重叠，但不跨行。'],
  'help.chars': ['Characters', '按字检索'],
  'help.words': ['Words and parts of speech', '按词和词性检索'],
  'help.cql': ['If you know CQL', 'CQL 语法'],
  'help.bcc': ['If you know BCC', 'BCC 语法'],
  'help.classes': ['Word classes, for any tagged text', '词类（适用于任何已标注的文本）'],
  'help.treebank': ['The tags that judou gives: those of the Chinese Treebank', 'judou 标注所用的词性（宾州中文树库）'],
  'help.pku': ['The tags of Peking University’s corpora', '北京大学语料库的词性'],
  'try.any': ['. is any character', '. 代表任意一个字'],
  'try.gap': ['A gap of up to 10 characters', '同一句内，中间最多隔 10 个字'],
  'try.range': ['A gap of 2 to 5 characters', '中间隔 2 至 5 个字'],
  'try.order': ['In either order, up to 10 apart', '先后不限，最多相隔 10 个字'],
  'try.clause': ['A gap within a clause', '同一小句内任意间隔'],
  'try.repeat': ['Repeated characters', '重叠式'],
  'try.set': ['One of a set', '任选其中一个字'],
  'try.either': ['Either', '两者任一'],
  'try.not': ['Not followed by', '后面不出现'],
  'try.notAfter': ['Not preceded by', '前面不出现'],
  'try.slots': ['Parentheses make slots, to count under “What was matched”', '括号标出槽位，可在“命中形式”中分别统计'],
  'try.digits': ['Digits, four times', '连续四个数字'],
  'try.escape': ['The mark itself, after a backslash', '加反斜杠表示符号本身'],
  'try.word': ['A whole word: not 人才 or 才能', '整词，不含“人才”“才能”'],
  'try.tagged': ['A word as one part of speech', '限定词性的词'],
  'try.sequence': ['Words by their parts of speech', '按词性排列的词串'],
  'try.anyWord': ['Any one word between', '中间是任意一个词'],
  'try.twoChars': ['A verb of two characters', '双音节动词'],
  'try.sameWord': ['The same verb twice', '同一动词出现两次'],
  'try.wordGap': ['Up to 5 words between, in one sentence', '同一句内，中间最多隔 5 个词'],
});
