package scope_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"judou/index"
	"judou/ingest"
	"judou/internal/storetest"
	"judou/query/scope"
	"judou/store"
)

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func records(r *rand.Rand, n int) string {
	var b strings.Builder
	for range n {
		fmt.Fprintf(&b, `{"text":"字%s","genre":%q,"date":%q}`+"\n", strings.Repeat("文", r.IntN(40)), pick(r, "a", "a", "a", "b", ""), pick(r, "", "", "", "2020-03-01", "2021"))
	}
	return b.String()
}

func withMetadata(o *ingest.Options) { o.Reader.Meta = []string{"genre", "date"} }

// grownStore has files, records and members whose names start alike, ingested in several steps.
func grownStore(t *testing.T, r *rand.Rand) *store.Store {
	dir := t.TempDir()
	s := &store.Store{Path: filepath.Join(dir, "test.db")}
	for range 5 {
		collection, files := pick(r, "c", "c", "c2", "c-d"), map[string]string{}
		for range 1 + r.IntN(50) {
			name := pick(r, "", "a/", "a/b/", "ab/", "2020/", "2020/03/", "a.txt.d/") + pick(r, "a", "b", "2021-01-02", "a.txt", "[a]") + pick(r, "", "0", "1", "2")
			switch r.IntN(12) {
			case 0:
				files[name+".jsonl"] = records(r, 1+r.IntN(30))
			case 1:
				var archive bytes.Buffer
				w := zip.NewWriter(&archive)
				for _, member := range []string{"b.txt", "a/a.txt", "2019/a.txt"} {
					f, _ := w.Create(member)
					fmt.Fprint(f, "字", storetest.Document(r))
				}
				storetest.Must(t, w.Close())
				files[name+".zip"] = archive.String()
			default:
				files[name+".txt"] = strings.Repeat("字文，句读。\n", 1+r.IntN(1<<r.IntN(7)))
			}
		}
		storetest.WriteFiles(t, filepath.Join(dir, collection), files)
		storetest.WriteFiles(t, dir, map[string]string{"alone.jsonl": records(r, 20)})
		_, err := ingest.Files(t.Context(), s, ingest.Request{Paths: []string{filepath.Join(dir, collection), filepath.Join(dir, "alone.jsonl")}, Options: withMetadata})
		storetest.Must(t, err)
	}
	return s
}

func randomPatterns(t *testing.T, r *rand.Rand, all []store.Document) (patterns []string) {
	for range r.IntN(3) {
		d := all[r.IntN(len(all))]
		start := d.Name[:r.IntN(len(d.Name)+1)]
		patterns = append(patterns, pick(r, d.Name, d.Source(), d.Collection(), filepath.ToSlash(filepath.Dir(d.Name)), start+"*", start+"/**", start+"**/a*", start,
			"alone.jsonl", "*.txt", "a*", "?", "{c,c2}/a", "**/b", "genre=a", "genre=[bc]", "genre="))
	}
	var conditions []string
	for range r.IntN(2) * r.IntN(3) {
		conditions = append(conditions, pick(r, "genre=a", "genre!=b", "date>=2020-03", "year=2021", "month=", "collection=c", "collection!=c?", "doc=**/*1*"))
	}
	patterns, err := store.Where(patterns, conditions...)
	storetest.Must(t, err)
	return patterns
}

// The reference is store.Match, which tests each decoded document by itself.
func TestScopesEqualThoseOfDecodedDocuments(t *testing.T) {
	for seed, units := range []int{60, 700, 5000, 100_000} {
		r := rand.New(rand.NewPCG(uint64(seed), 21))
		storetest.Shrink(t, units)
		storetest.View(t, grownStore(t, r), func(snapshot *store.Snapshot) {
			all, err := snapshot.Documents()
			storetest.Must(t, err)
			if !slices.IsSortedFunc(all, func(a, b store.Document) int {
				return cmp.Or(strings.Compare(a.Source(), b.Source()), a.Order-b.Order, strings.Compare(a.Name, b.Name))
			}) || len(all) != snapshot.Total().Documents {
				t.Fatalf("the %d documents are not all, or not in order", len(all))
			}
			previous, _ := scope.New(snapshot, nil)
			for range 120 {
				patterns := randomPatterns(t, r, all)
				want, wantErr := store.Match(all, patterns)
				s, err := scope.New(snapshot, patterns)
				if fmt.Sprint(err) != fmt.Sprint(wantErr) {
					t.Fatalf("%q: got %v, want %v", patterns, err, wantErr)
				}
				if err != nil {
					continue
				}
				checkScope(t, fmt.Sprintf("%q", patterns), s, want)
				checkGroups(t, s, pick(r, "collection", "doc", "genre", "year", "month"), want)
				checkFreq(t, s)

				n := 1 + r.IntN(20)
				if first, err := s.FirstDocuments(n); err != nil || !reflect.DeepEqual(first, want[:min(n, len(want))]) {
					t.Fatalf("%q: the first %d differ: %v", patterns, n, err)
				}
				rest, err := s.Without(previous)
				excluded, otherErr := previous.Documents()
				storetest.Must(t, cmp.Or(err, otherErr))
				checkScope(t, "a difference", rest, slices.DeleteFunc(want, func(d *store.Document) bool {
					return slices.ContainsFunc(excluded, func(e *store.Document) bool { return e.Name == d.Name })
				}))
				previous = s
			}
		})
	}
}

func checkScope(t *testing.T, what string, got *scope.Scope, want []*store.Document) {
	t.Helper()
	documents, err := got.Documents()
	storetest.Must(t, err)
	plain := scope.Of(got.Snapshot, want)
	if len(documents)+len(want) > 0 && !reflect.DeepEqual(documents, want) || got.Count != len(want) || got.Size != plain.Size || !slices.Equal(got.Stretches, plain.Stretches) {
		t.Fatalf("%s: got %d documents of %v in %v; want %d of %v in %v", what, got.Count, got.Size, got.Stretches, len(want), plain.Size, plain.Stretches)
	}
}

func checkFreq(t *testing.T, s *scope.Scope) {
	t.Helper()
	want := map[rune]int64{}
	for _, st := range s.Stretches {
		text, err := s.Snapshot.Segments()[st.Segment].Text(st.Start, st.End)
		storetest.Must(t, err)
		for _, r := range utf16.Decode(text) {
			want[r]++
		}
	}
	freq, err := s.Freq(t.Context())
	got := map[rune]int64{}
	for _, c := range freq {
		got[c.Char] = c.N
	}
	if got['\n'], want['\n'] = 0, 0; err != nil || !maps.Equal(got, want) {
		t.Fatalf("got the frequencies %v, %v; want %v", got, err, want)
	}
}

func checkGroups(t *testing.T, s *scope.Scope, per string, documents []*store.Document) {
	t.Helper()
	want := map[string][]*store.Document{}
	for _, d := range documents {
		value := map[string]string{"collection": d.Collection(), "doc": d.Name, "genre": d.Meta["genre"]}[per]
		if year, month, _ := d.Date().Fields(); per == "year" && year > 0 {
			value = fmt.Sprint(year)
		} else if per == "month" && month > 0 {
			value = fmt.Sprintf("%d-%02d", year, month)
		}
		want[value] = append(want[value], d)
	}
	groups, err := s.Groups(per)
	if len(want) == 1 && want[""] != nil && err != nil {
		return
	}
	if err != nil || len(groups) != len(want) {
		t.Fatalf("per %s: got %d groups, %v; want %q", per, len(groups), err, slices.Collect(maps.Keys(want)))
	}
	for _, group := range groups[:min(len(groups), 8)] {
		checkScope(t, per+" "+group.Value, group.Scope, want[group.Value])
	}
	division, err := s.Divide(per)
	storetest.Must(t, err)
	for i, group := range groups {
		for _, d := range want[group.Value] {
			for _, p := range d.Places {
				if share := division.Of(p.Segment, p.Part); share != division.Shares[i] || int(share.Number) != i || share.Value != group.Value || share.Chars != group.Size.Chars {
					t.Fatalf("per %s: %s is in %+v, want group %d, %q", per, d.Name, share, i, group.Value)
				}
			}
		}
	}
}

// A large list of parts is checked only where it is read.
func TestDamageToOneNameFailsOnlyWhatReadsIt(t *testing.T) {
	s := storetest.New(t, map[string]string{"a.jsonl": records(rand.New(rand.NewPCG(1, 1)), 5000)}, withMetadata)
	data, err := os.ReadFile(s.Path)
	storetest.Must(t, err)
	storetest.Must(t, os.WriteFile(s.Path, bytes.ReplaceAll(data, []byte("c/a.jsonl#2500"), []byte("c/a.jsonl#25x0")), 0o666))
	ask := func(question func(*scope.Scope) error) error {
		return s.View(t.Context(), func(snapshot *store.Snapshot) error {
			selected, err := scope.New(snapshot, []string{"c"})
			if err != nil {
				return err
			}
			return question(selected)
		})
	}
	storetest.Must(t, ask(func(selected *scope.Scope) error {
		_, err := selected.FirstDocuments(10)
		_, groupsErr := selected.Groups("genre")
		return cmp.Or(err, groupsErr)
	}))
	err = ask(func(selected *scope.Scope) error {
		return selected.EachPart(func(t *index.PartTable, p store.Place) { t.Name(p.Part) })
	})
	if !errors.Is(err, store.ErrDamaged) {
		t.Errorf("reading every name gave %v", err)
	}
}
