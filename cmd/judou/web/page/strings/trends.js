// @ts-check
// The strings of the trends view.

import { addStrings } from '../language.js';

addStrings({
  'view.trends.about': ['How often words are used from one period to the next, and which are new in each.', '词语的使用频率如何随时间变化，以及各时期出现了哪些新词。'],
  'trend.counts': ['Frequencies', '频率变化'],
  'trend.counts.about': ['Follow words or patterns that you name.', '追踪指定的词语或检索式。'],
  'trend.new': ['New words', '各时期新词'],
  'trend.new.about': ['Words at least ten times as common in a period as in all before it.', '在某一时期的频率达到此前 10 倍以上的词语。'],
  series: ['Words or patterns, with spaces between', '词语或检索式，用空格隔开'],
  follow: ['Show', '查看'],
  period: ['Period', '时期'],
  trendIntro: ['Type some words, or try these.', '输入几个词，或试试下面的例子。'],
  noDates: ['No document has a date', '文档都没有日期'],
  noDatesHelp: ['A date comes from the name of a file or folder, such as 2024-03-01.txt or 2024, or from a column named date.', '日期取自文件名或文件夹名（如 2024-03-01.txt、2024），或名为 date 的列。'],
  rateChart: ['Hits per million characters', '每百万字命中数'],
  rate: ['Per million', '每百万字'],
  'rate.about': ['Hits in a million characters of the period’s text, so that periods with more or less text compare.', '该时期每一百万字中的命中次数，便于比较文本量不同的时期。'],
  'rate.example': ['30 hits in 2 million characters is 15.', '200 万字中命中 30 次，即为 15。'],
  undated: ['{0} characters have no such date, and are left out.', '有 {0} 字的文本没有相应日期，未计入。'],
  before: ['Before', '此前'],
  'before.about': ['Its count in all the earlier periods together.', '该词在此前所有时期出现的总次数。'],
  'before.example': ['0 means that this period is its first in the corpus.', '0 表示它在语料中首见于这一时期。'],
  beforeTitle: ['{0}, before {1}', '{0}（{1} 之前）'],
  noNewWords: ['No word is new', '没有发现新词'],
  firstPeriods: ['Only the first periods are shown. Choose a later range of dates for the others.', '只显示了靠前的时期；其余时期请调整日期范围后查看。'],
});
