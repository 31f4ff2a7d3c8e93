// @ts-check
// The strings of the choice of documents.

import { addStrings } from '../language.js';

addStrings({
  chooseDocuments: ['Choose the documents to study', '选择要研究的文档'],
  everyDocument: ['all {0}', '全部 {0} 篇'],
  someDocuments: ['{0} of {1} · {2} characters', '{0} / {1} 篇 · {2}字'],
  andMore: ['{0} and {1} more', '{0}及另外 {1} 项'],
  listing: ['List', '列出方式'],
  'listing.collection': ['Collections', '文集'],
  'listing.folder': ['Folders', '文件夹'],
  'listing.doc': ['Documents', '文档'],
  listed: ['Names that hold…', '名称包含…'],
  noValues: ['No name holds that', '没有包含这些字的名称'],
  documents: ['Documents', '文档数'],
  size: ['Characters', '字数'],
  chooseFound: ['Choose all that are found', '全选查到的文档'],
  chooseAll: ['Use all documents', '恢复为全部文档'],
  unchoose: ['Take {0} out of the choice', '取消选择 {0}'],
  from: ['From', '起始日期'],
  to: ['To', '截止日期'],
  dateHelp: ['2020, 2020-03 or 2020-03-01. Both ends count.', '可写 2020、2020-03 或 2020-03-01，含起止两端。'],
});
