package format

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"judou/internal/pdftext/pdftest"
)

var pdfOf, set = pdftest.File, pdftest.Set

func TestPDFOfSeveralPages(t *testing.T) {
	frame := func(page int) string {
		return set(250, 800, 9, fmt.Sprint("山居杂志 ", page)) + set(280, 40, 12, fmt.Sprintf("- %d -", page))
	}
	g, account := read(t, "a.pdf", pdfOf(
		frame(1)+set(72, 760, 18, "第1章")+set(72, 720, 12, ">春天来了，我们一起去借书。图书", "馆在河的对岸，门前有两棵很高的银杏", "树。", ">管理员说，新到的词典放在二楼靠")+set(72, 80, 9, "注：词典不外借。"),
		set(72, 760, 12, "窗的书架上，每人每次最多可以借五本", "书。", "床前明月光，", "疑是地上霜。")+frame(2),
		frame(3),
		frame(4)+set(72, 760, 18, "第2章")+set(72, 720, 12, "左边一栏写得很满，一直写到了栏", "的末尾，还没有写完，只好转到右")+set(320, 720, 12, "边一栏。"),
	), Options{})
	same(t, "text", g.texts(), "第1章\n春天来了，我们一起去借书。图书馆在河的对岸，门前有两棵很高的银杏树。\n管理员说，新到的词典放在二楼靠窗的书架上，每人每次最多可以借五本书。\n"+
		"注：词典不外借。\n床前明月光，\n疑是地上霜。\n第2章\n左边一栏写得很满，一直写到了栏的末尾，还没有写完，只好转到右边一栏。\n")
	same(t, "pages", []any{g.docs[0].placeOf("窗的")[0], account.Problems[0].Line}, []any{2, 3})
}

func TestPDFInVerticalLines(t *testing.T) {
	content := ""
	for i, line := range slices.Collect(slices.Chunk([]rune("春天来了，我们一起去借书。图书馆在河的对岸，门前有两棵很高的银杏树。"), 15)) {
		for k, r := range line {
			content += set(500-20*i, 760-12*k, 12, string(r))
		}
	}
	g, _ := read(t, "a.pdf", pdfOf(content), Options{})
	same(t, "text", g.texts(), "春天来了，我们一起去借书。图书馆在河的对岸，门前有两棵很高的银杏树。\n")
}

func TestPDFErrors(t *testing.T) {
	if _, _, err := tryRead(t, "a.pdf", pdfOf("0 0 99 99 re f"), Options{}); !errors.Is(err, ErrNotText) || !strings.Contains(err.Error(), "OCR") {
		t.Errorf("a scan: got %v", err)
	}
	whole := string(check(os.ReadFile("../../testdata/cases/corpora/library.pdf")))
	wantError(t, "a.pdf", whole[:200], Options{}, "a.pdf: ", "the PDF is damaged")
	g, _ := read(t, "a.pdf.gz", gzipped(whole), Options{Unwrap: "never"})
	same(t, "lines", strings.Count(g.texts(), "\n"), 7)
}
