package delimited_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"judou/ingest/format/delimited"
)

func ExampleReader() {
	rows := delimited.NewReader(strings.NewReader("1,\"茶,好\"\n\n2,\"好\"他说\n"), ",", 1<<20)
	for rows.Next() {
		fmt.Printf("%d %s\n", rows.Line, rows.Cells)
	}
	// Output:
	// 1 [1 茶,好]
	// 3 [2 "好"他说]
}

func TestAgreesWithEncodingCSV(t *testing.T) {
	parts := []string{"茶", "a", "\"", "\"\"", ",", "，", "\n", " "}
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma = []rune(",，")[seed%2]
		for range 4000 {
			row := []string{"甲", "", ""}
			for range rng.IntN(30) {
				row[rng.IntN(3)] += parts[rng.IntN(len(parts))]
			}
			if err := w.Write(row); err != nil {
				t.Fatal(err)
			}
		}
		w.Flush()
		reference := csv.NewReader(strings.NewReader(file.String()))
		reference.Comma = w.Comma
		rows := delimited.NewReader(iotest.HalfReader(strings.NewReader(file.String())), string(w.Comma), 1<<20)
		for want, err := reference.Read(); err == nil; want, err = reference.Read() {
			line, _ := reference.FieldPos(0)
			if !rows.Next() || rows.Line != line || !slices.EqualFunc(rows.Cells, want, func(a []byte, b string) bool { return string(a) == b }) {
				t.Fatalf("seed %d: got %q at line %d, want %q at line %d", seed, rows.Cells, rows.Line, want, line)
			}
		}
		if rows.Next() || rows.Err() != nil {
			t.Fatalf("seed %d: more rows, or %v", seed, rows.Err())
		}
	}
}

func TestLimit(t *testing.T) {
	rows := delimited.NewReader(strings.NewReader("a\n"+strings.Repeat("b", 200)), ",", 100)
	if !rows.Next() || rows.Next() || !errors.Is(rows.Err(), delimited.ErrTooLong) || rows.Line != 2 {
		t.Errorf("got %v at line %d", rows.Err(), rows.Line)
	}
}
