package web

import (
	"cmp"
	"strings"
	"sync"
)

// chineseHeading returns the heading of a column in a table that is saved from the Chinese page.
// A key of the metadata keeps its name.
func chineseHeading(column string) string { return cmp.Or(chineseHeadings()[column], column) }

var chineseHeadings = sync.OnceValue(func() map[string]string {
	const pairs = `doc=文档 line=行 column=列 left=左侧 match=命中 right=右侧 collection=文集 folder=文件夹 date=日期 at=位置
		text=内容 word=词 char=字 tag=词性 tags=词性 example=例句 query=检索式 group=分组 period=时期 value=取值
		count=次数 freq=次数 per_million=每百万频次 documents=文档数 chars=字数 dp=分布不均度 before=此前次数
		score=得分 expected=期望次数 elsewhere=参照语料次数 relation=关系 collocate=搭配词 versus_count=对比词次数 versus_score=对比词得分
		term=术语度 adjunction=独立成段次数 first_iwp=首字成词率 last_iwp=末字成词率 cohesion=凝固度 left_entropy=左邻字熵 right_entropy=右邻字熵
		rank=名次 class=类别 iwp=成词率 iws=强度 set=集合 top=N category=类别 size=词表词数 rate=比例 reason=原因 cut_by=切开它的字
		cut_from=切开所需的N si_from=成为切分标记的N
		source=来源 probability=概率 share=占比 low=区间下限 high=区间上限 paragraph=段 sentence=句 tree=句法树`
	headings := map[string]string{}
	for pair := range strings.FieldsSeq(pairs) {
		column, heading, _ := strings.Cut(pair, "=")
		headings[column] = heading
	}
	return headings
})
