package modelfile

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

type toy struct {
	words   []string
	weights []float32
}

func toyFormat(compressed bool) Format[toy] {
	return Format[toy]{
		Kind: "toy", Version: 1, Compressed: compressed, Name: "toy model", Hint: errors.New("make one"),
		Encode: func(m toy, w *Writer) {
			w.Strings(m.words)
			WriteNumbers(w, m.weights)
		},
		Decode: func(r *Reader) toy {
			words := r.Strings(100)
			return toy{words, ReadNumbers[float32](r, len(words))}
		},
	}
}

var sample = toy{[]string{"雨", "a"}, []float32{1, -2}}

func fileOf(t *testing.T, f Format[toy]) []byte {
	t.Helper()
	var file bytes.Buffer
	if _, err := f.Write(&file, sample); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestATinyFileByteByByte(t *testing.T) {
	want := "judou toy\n" + "\x01" + "\x02" + "\x03雨" + "\x01a" + "\x00\x00\x80\x3f" + "\x00\x00\x00\xc0"
	if got := fileOf(t, toyFormat(false)); string(got[:len(got)-4]) != want {
		t.Errorf("got %q, want %q and a checksum", got, want)
	}
}

func TestFilesReadBackAndAllDamageIsRefused(t *testing.T) {
	for _, compressed := range []bool{false, true} {
		f := toyFormat(compressed)
		file := fileOf(t, f)
		if got, err := f.Read(bytes.NewReader(file)); err != nil || !reflect.DeepEqual(got, sample) {
			t.Errorf("got %v and %v", got, err)
		}
		refuse := func(file []byte, want string) {
			t.Helper()
			if _, err := f.Read(bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %q", file, err, want)
			}
		}
		for i := range file {
			want := "toy model is damaged"
			if i < len(f.magic()) {
				want = "not a toy model; make one"
			}
			flipped := slices.Clone(file)
			flipped[i] ^= 4
			refuse(flipped, want)
			refuse(file[:i], want)
		}
		later := f
		later.Version = 9
		refuse(fileOf(t, later), "has version 9")
	}
}

func TestFalseLengthsAndWeightsAreRefused(t *testing.T) {
	f := toyFormat(false)
	for name, body := range map[string][]byte{
		"a huge count":     []byte("\xff\xff\xff\xff\xff\xff\xff\xff\x7f"),
		"a huge string":    []byte("\x01\xff\xff\xff\xff\x7f"),
		"too many strings": f.Body(toy{make([]string, 101), make([]float32, 101)}),
		"missing weights":  f.Body(toy{sample.words, nil}),
		"bytes left over":  append(f.Body(sample), 0),
		"not a number":     f.Body(toy{sample.words, []float32{0, float32(math.NaN())}}),
		"a huge weight":    f.Body(toy{sample.words, []float32{0, -1e30}}),
	} {
		if _, err := f.FromBody(body); err == nil {
			t.Errorf("a body with %s was read", name)
		}
	}
}
