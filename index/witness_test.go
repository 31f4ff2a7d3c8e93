package index_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"judou/index"
	"judou/ingest"
	"judou/internal/blob"
	"judou/internal/storetest"
	"judou/store"
)

// Nested words on one long line make so many occurrences that they are compacted on the way.
// The lists are longer than a step can count, and further apart than a step can go.
func TestEveryWitnessOfAHugeLineIsRead(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 4))
	text := slices.Repeat([]rune("山"), 150_000)
	for i := 0; i < len(text); i += 300 {
		text[i] = 0x7000 + r.Int32N(2000)
	}
	words := map[string]storetest.Word{}
	for n := range 40 {
		words[string(text[1:2+n])] = storetest.Word{}
	}
	for i := range rune(2000) {
		words[string(0x7000+i)+"水"] = storetest.Word{}
	}
	words[string(rune(0x7000+2000))] = storetest.Word{}
	text = append(text, 0x7000+2000, '山', '\n')
	s := storetest.New(t, map[string]string{"a.txt": string(text)}, storetest.Raw)
	storetest.PutLexicon(t, s, "words", words)
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		lexicon, err := snapshot.Lexicon("words")
		storetest.Must(t, err)
		table, err := lexicon.Witnesses(0)
		storetest.Must(t, err)
		for _, word := range [][]uint16{{'山'}, {'山', '山', '山'}, {0x7000 + 2000}} {
			w, _ := lexicon.Find(word)
			wanted, got, want := index.NewWordSet(lexicon.Lexicon), map[[2]rune]bool{}, map[[2]rune]bool{}
			wanted.Add(w)
			storetest.Must(t, table.Each(index.Unsettled, wanted, func(x index.Witness) { got[[2]rune{x.Left, x.Right}] = true }))
			for i := 1; i+len(word) < len(text); i++ {
				if slices.EqualFunc(text[i:i+len(word)], word, func(r rune, u uint16) bool { return r == rune(u) }) {
					want[[2]rune{text[i-1], text[i+len(word)]}] = true
				}
			}
			if len(want) == 0 || !maps.Equal(got, want) {
				t.Errorf("%s has %d witnesses, want %d", lexicon.Word(w), len(got), len(want))
			}
		}
	})
}

func TestVerifyingFindsAMissingSpellingAndAWrongTerm(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.txt": "中國。\n"}, storetest.Raw)
	storetest.PutLexicon(t, s, "words", map[string]storetest.Word{"中国": {}, "山": {}})
	storetest.View(t, s, func(snapshot *store.Snapshot) {
		lexicon, err := snapshot.Lexicon("words")
		storetest.Must(t, err)
		table, err := lexicon.WordCounts(0)
		storetest.Must(t, err)
		verify := func(spellings *index.Spellings, table *blob.Blob) error {
			check, err := index.WitnessVerifier(spellings)
			if err != nil {
				return err
			}
			return check(snapshot.Segments()[0], table)
		}
		stored, err := lexicon.Spellings()
		storetest.Must(t, err)
		storetest.Must(t, verify(stored, table))

		wrong := *stored
		wrong.Terms = make([]uint32, len(stored.Terms))
		if verify(&wrong, table) == nil {
			t.Error("wrong terms passed")
		}

		bare := &index.Spellings{Lexicon: lexicon.Lexicon, Words: lexicon.Lexicon}
		blind, err := bare.Extend(t.Context(), 0, nil)
		storetest.Must(t, err)
		table, err = index.NewWitnessFinder(blind).Find(snapshot.Segments()[0], nil, slices.Repeat([]index.Tier{index.Unsettled}, blind.Len()), nil)
		storetest.Must(t, err)
		if verify(blind, table) == nil {
			t.Error("a lexicon that lacks 中國 passed")
		}
	})
}

func TestVerifyingFindsAWrongSummary(t *testing.T) {
	storetest.Shrink(t, 40)
	files := map[string]string{}
	for name := range strings.FieldsSeq("a b c d e f g h") {
		files[name+".txt"] = strings.Repeat(name+"中國的山水，人在山中。\n", 4)
	}
	s := storetest.New(t, files, storetest.Raw)
	storetest.PutLexicon(t, s, "words", map[string]storetest.Word{"中國": {}, "山": {}})
	_, err := ingest.Verify(t.Context(), s)
	storetest.Must(t, err)
	storetest.Must(t, s.Update(t.Context(), func(tx *store.Tx) error {
		layer := tx.Base().Layer(store.LexiconLayer + "words")
		var sections [3][]byte // and no lists
		for i := range sections {
			storetest.Must(t, blob.Load(&sections[i], layer.Summary, i))
		}
		empty, err := blob.Pack(blob.Witnesses, sections[:]...)
		storetest.Must(t, err)
		return tx.PutSummary(layer.Name, empty)
	}))
	if _, err := ingest.Verify(t.Context(), s); !errors.Is(err, blob.ErrDamaged) {
		t.Errorf("a summary with no witnesses gave %v", err)
	}
}

func TestWhichWitnessesSettleAWord(t *testing.T) {
	for _, c := range []struct {
		word, neighbours string
		changes          int
		settled, firm    bool
	}{
		{"山水", "的。 ，了", 0, false, false},
		{"山水", "，。 。， ，；", 2, true, false},
		{"山水", "，。 ；！", 2, true, true},
		{"201", "自1 ，9", 0, false, false},
		{"201", "自年", 1, true, false},
		{"5月", "在底 ，。", 2, true, true},
	} {
		var b index.LexiconBuilder
		b.Add(c.word, 0)
		lexicon, err := b.Finish()
		storetest.Must(t, err)
		finder := index.NewWitnessFinder(&index.Spellings{Lexicon: lexicon, Words: lexicon})
		var s index.Settlement
		changes := 0
		for pair := range strings.FieldsSeq(c.neighbours) {
			if s.Add(finder.Settlement(index.Witness{Left: []rune(pair)[0], Right: []rune(pair)[1]})) {
				changes++
			}
		}
		if changes != c.changes || s.Settled != c.settled || s.Firm() != c.firm {
			t.Errorf("%+v: %d changes, %+v", c, changes, s)
		}
	}
}
