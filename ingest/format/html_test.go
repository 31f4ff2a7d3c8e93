package format

import "testing"

func TestTagsThatAreMentionedAreNoMarkup(t *testing.T) {
	for value, want := range map[string]bool{
		"用<p>分段": false, "<p>标签用来分段": false, "<p> 元素是段落": false, "用<p>和</p>包住一段": false, "<p>…</p>是一段": false,
		"别忘了</p>标签": false, "换行写作“<br>”。": false, "写 `<br/>` 即可": false,
		"<p>我们看书": true, "<p>标签用来分段</p>": true, "正文<br>标签：体育": true, "我<b>和</b>你": true, "<p>和</p>": true, "他说：“好。”<br>“走。”": true, "甲 <br> 乙": true,
	} {
		if got := isMarkedUp([]byte(value)); got != want {
			t.Errorf("%s: taken for HTML: %t", value, got)
		}
	}
}
