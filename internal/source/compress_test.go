package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"testing"
)

func TestExpansionLimit(t *testing.T) {
	defer func(old int64) { freeExpansion = old }(freeExpansion)
	freeExpansion = 1 << 20
	must := func(_ any, err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	text, zeros := bytes.Repeat([]byte("好\n"), 2<<20), make([]byte, 8<<20)
	var gzipped, zipped, tarred bytes.Buffer

	g := gzip.NewWriter(&gzipped)
	must(g.Write(text))
	must(nil, g.Close())

	z := zip.NewWriter(&zipped)
	member, err := z.Create("a")
	must(nil, err)
	must(member.Write(text))
	must(nil, z.Close())

	g.Reset(&tarred)
	w := tar.NewWriter(g)
	must(nil, w.WriteHeader(&tar.Header{Name: "a", Size: int64(len(zeros))}))
	must(w.Write(zeros))
	must(nil, errors.Join(w.Close(), g.Close()))

	for _, bomb := range []io.Reader{&gzipped, &zipped, &tarred} {
		if _, err := decode(bomb, "", false); !errors.Is(err, errLimit) {
			t.Errorf("got %v", err)
		}
	}
}
