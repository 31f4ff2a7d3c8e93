package format

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// bzippedSentence is the constant sentence, since Go has no writer of bzip2.
const bzippedSentence = "QlpoOTFBWSZTWZVKoZoAABDAeQAQVUwgnAFEADkPoCAAMUAAAZMginqaMRgI0fpqb5dKosJUZyqfkeAUT+eSAwLKetC7kinChISqVQzQ"

func check[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func compressed[W io.WriteCloser](content string, newWriter func(io.Writer) W) string {
	var out bytes.Buffer
	w := newWriter(&out)
	check(io.WriteString(w, content))
	check(0, w.Close())
	return out.String()
}

func gzipped(content string) string { return compressed(content, gzip.NewWriter) }

// zipped and tarred take a name and a content for each member.
func zipped(members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for ; len(members) > 0; members = members[2:] {
		check(io.WriteString(check(w.Create(members[0])), members[1]))
	}
	check(0, w.Close())
	return out.String()
}

func tarred(members ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for ; len(members) > 0; members = members[2:] {
		check(0, w.WriteHeader(&tar.Header{Name: members[0], Size: int64(len(members[1]))}))
		check(io.WriteString(w, members[1]))
	}
	check(0, w.Close())
	return out.String()
}

func TestCompression(t *testing.T) {
	for kind, content := range map[string]string{
		"gzip":  gzipped(sentence[:4]) + gzipped(sentence[4:]),
		"zstd":  compressed(sentence, func(w io.Writer) *zstd.Encoder { return check(zstd.NewWriter(w)) }),
		"xz":    compressed(sentence, func(w io.Writer) *xz.Writer { return check(xz.NewWriter(w)) }),
		"bzip2": string(check(base64.StdEncoding.DecodeString(bzippedSentence))),
		"zip":   zipped("a.txt", sentence),
		"tar":   tarred("a.txt", sentence),
	} {
		g, _ := read(t, "a", content, Options{})
		same(t, kind, g.texts(), sentence)
		for _, size := range []int{12, 20, 30, len(content) - 5} {
			if kind == "tar" {
				size = 512 + size%30
			}
			wantError(t, "a", content[:size], Options{}, "the "+kind+" data is damaged or cut short")
		}
	}
}

func TestMembers(t *testing.T) {
	inner := zipped(encode(t, "语料.jsonl", "gbk"), `{"text":"乙"}`, "__MACOSX/._a", "x", "d/", "")
	g, account := read(t, "a.tgz", gzipped(tarred("./a.txt", "甲", "../../b.zip", inner, "c.bin", "\x00\x01\x02\x03", "a.txt", gzipped("丙"))), Options{})
	var suffixes []string
	for _, d := range g.docs {
		suffixes = append(suffixes, d.Suffix)
	}
	same(t, "texts", g.texts(), "甲\n|乙\n|丙\n")
	same(t, "suffixes", suffixes, []string{"!a.txt", "!../../b.zip!语料.jsonl#1", "!a.txt~2"})
	same(t, "account", []any{len(account.Problems), len(account.Skipped), account.Skipped[1].File}, []any{1, 2, "a.tgz!c.bin"})

	for _, content := range []string{zipped("a.bin", "\x00\x01\x02\x03"), zipped("xl/workbook.xml", "<a>表</a>")} {
		if _, _, err := tryRead(t, "a.zip", content, Options{}); !errors.Is(err, ErrNotText) {
			t.Errorf("an archive without text: got %v", err)
		}
	}
	wantError(t, "a.zip", zipped("b.json", "{\"a\":\n}"), Options{}, "a.zip!b.json:2:")
}

func TestLargeZip(t *testing.T) {
	noise := make([]byte, 9<<20)
	check(rand.NewChaCha8([32]byte{}).Read(noise))
	content := zipped("a.bin", string(noise), "b.txt", sentence)
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	g, _ := read(t, "stream", content, Options{})
	same(t, "from a stream", []any{g.texts(), len(check(os.ReadDir(dir)))}, []any{sentence, 0})

	path := filepath.Join(dir, "a.zip")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	f := check(os.Open(path))
	defer f.Close()
	g = &gatherer{suffixes: map[string]bool{}}
	check(Read(t.Context(), f, path, Options{}, g))
	same(t, "from a file", g.texts(), sentence)
}

func TestNestingLimit(t *testing.T) {
	content := sentence
	for range 8 {
		content = gzipped(content)
	}
	read(t, "a", content, Options{})
	wantError(t, "a", zipped("a", content), Options{}, "limit of 8 layers")
}

func TestMembersWithNamesThatAreNotUTF8StayApart(t *testing.T) {
	g, account := read(t, "a.tar", tarred("\xfe.txt", "甲", "\xff.txt", "乙"), Options{})
	same(t, "members", []any{g.docs[0].Suffix, g.docs[1].Suffix, account.ProblemCount}, []any{"!%FE.txt", "!%FF.txt", 0})
}

const wordDocument = `<?xml version="1.0"?><w:document xmlns:w="w"><w:body>
<w:p><w:pPr><w:tabs><w:tab w:pos="1"/></w:tabs><w:rPr><w:del w:id="1"/></w:rPr></w:pPr><w:r><w:t>图书</w:t></w:r><w:del><w:r><w:delText>删</w:delText></w:r></w:del>` +
	`<w:r><w:instrText>PAGE</w:instrText><w:t xml:space="preserve">馆 &amp;</w:t><w:tab/><w:t>书店</w:t><w:br/><w:t>开门</w:t></w:r></w:p><w:p/>
<w:tbl><w:tr><w:tc><w:p><w:r><w:t>表格</w:t></w:r><mc:Fallback><w:p><w:r><w:t>重复</w:t></w:r></w:p></mc:Fallback></w:p></w:tc></w:tr></w:tbl>
</w:body></w:document>`

func TestDOCX(t *testing.T) {
	g, _ := read(t, "a.docx", zipped("[Content_Types].xml", "<Types/>", "word/document.xml", wordDocument), Options{Encoding: "gbk"})
	d := g.docs[0]
	same(t, "document", []any{g.texts(), d.Format, d.Suffix, d.placeOf("表格")}, []any{"图书馆 &\t书店\n开门\n表格\n", "docx", "", [2]int{3, 1}})
}

func TestUnusualCompressionIsNotDamage(t *testing.T) {
	g, _ := read(t, "a.gz", gzipped("甲")+"\x00\x00"+gzipped("乙")+strings.Repeat("\x00", 999), Options{})
	same(t, "padded gzip", g.texts(), "甲乙\n")

	// Its members are in bzip2 and LZMA, and the first has a Unicode name beside one in Big5.
	g, _ = read(t, "a.zip", string(check(os.ReadFile("../../testdata/cases/methods.zip"))), Options{})
	same(t, "zip", []any{g.texts(), g.docs[0].Suffix}, []any{"石桥\n|木船\n", "!橋.txt"})

	wantError(t, "a.zst", "\x28\xB5\x2F\xFD\x00\xA8\x09\x00\x00a", Options{}, "needs memory past the limit")
}
