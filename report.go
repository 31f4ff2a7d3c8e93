package judou

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"judou/index"
	"judou/ingest"
	"judou/ingest/format"
	"judou/ingest/wordlist"
	"judou/query/iws"
	"judou/query/recall"
	"judou/query/scope"
	"judou/query/search"
	"judou/query/si"
	"judou/store"
)

// A ReportRequest asks for the study of Rao, Xiu and Xun on a corpus.
type ReportRequest struct {
	In []string // patterns that select documents
	// Lexicon is the name of one in the store, or the path of a word list or of segmented text.
	// If it is "", the store's only lexicon serves, or else one derived from its tagged text.
	Lexicon string
	Ranking iws.Options
	// AnyScript is as in [recall.Request].
	AnyScript bool
}

// The paper's values of N, its number of corpus sizes, and the length of its rankings.
var reportTops = []int{1, 10, 50, 100, 200, 500}

const (
	reportSteps = 6
	reportRanks = 15
)

// A Report holds the paper's Tables 1 to 6 and Figures 1 to 3 for a corpus.
type Report struct {
	Collections []string // that the documents belong to
	Documents   int
	Size        index.Size
	Evidence    string
	ByIWP       []iws.Row // Table 1
	PerfectIWP  int       // how many characters have an IWP of 1
	ByIWS       []iws.Row // Table 2
	FirstIIW    string    // the character that Table 4 adds

	// Lexicon names the lexicon, or is "" for one derived on the spot.
	Lexicon string
	// Mismatch is set if the lexicon is in the other script than the text, and AnyScript is off.
	Mismatch *search.Mismatch
	// NoRecall says why there are no studies, if there are none.
	NoRecall string
	// Whole is the study of all the text. Unseen leaves out the documents that
	// the lexicon came from; it is nil if there are none, or no others.
	Whole, Unseen *Study
	// SourceDocuments counts the documents that the lexicon came from.
	SourceDocuments int
}

// A Study is the recall of a lexicon in some text.
type Study struct {
	Chars       int64
	PunctGrowth []recall.Row // Figure 1 (a): punctuation alone, by corpus size
	Growth      []recall.Row // Figures 1 (b) and 2, and Table 3: with digits and Latin letters
	FirstIIW    []recall.Row // Table 4: N = 0 and N = 1
	ByTop       []recall.Row // Tables 5 and 6
	Curve       []recall.Row // Figure 3: every N from 0 to the last of ByTop
}

// Report carries out the paper's study.
func (db *DB) Report(ctx context.Context, req ReportRequest) (report *Report, err error) {
	err = db.View(ctx, func(snapshot *store.Snapshot) error {
		report, err = ReportOn(ctx, snapshot, req)
		return err
	})
	return report, err
}

// ReportFiles carries out the study on files, through a temporary store.
func ReportFiles(ctx context.Context, files ingest.Request, req ReportRequest) (*Report, ingest.Summary, error) {
	dir, err := os.MkdirTemp("", "judou-report-")
	if err != nil {
		return nil, ingest.Summary{}, err
	}
	defer os.RemoveAll(dir)
	db := Open(filepath.Join(dir, "report.db"))
	summary, err := ingest.Files(ctx, db.Store, files)
	if err != nil {
		return nil, summary, err
	}
	report, err := db.Report(ctx, req)
	return report, summary, err
}

// ReportOn carries out the study on a snapshot.
func ReportOn(ctx context.Context, snapshot *store.Snapshot, req ReportRequest) (*Report, error) {
	s, err := scope.New(snapshot, req.In)
	if err != nil {
		return nil, err
	}
	collections, err := s.Groups("collection")
	if err != nil {
		return nil, err
	}
	r := &Report{Documents: s.Count, Size: s.Size}
	for _, collection := range collections {
		r.Collections = append(r.Collections, collection.Value)
	}
	if err := r.rank(ctx, snapshot, req); err != nil {
		return nil, err
	}
	lexicon, err := reportLexicon(ctx, snapshot, req.Lexicon)
	if errors.Is(err, ingest.ErrNoTokens) {
		r.NoRecall = "recall needs a lexicon, and the corpus has no segmented or tagged text to derive one from; name a word list as the lexicon"
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	r.Lexicon = lexicon.Name
	if !req.AnyScript {
		if r.Mismatch, err = search.CompareScripts(ctx, s, lexicon.Lexicon); err != nil {
			return nil, err
		}
	}
	if r.Whole, err = study(ctx, s, lexicon, req); err != nil {
		return nil, err
	}
	unseen, err := withoutOrigin(s, lexicon)
	if err != nil {
		return nil, err
	}
	r.SourceDocuments = s.Count - unseen.Count
	if r.SourceDocuments > 0 && unseen.Size.Chars > 0 {
		r.Unseen, err = study(ctx, unseen, lexicon, req)
	}
	return r, err
}

func (r *Report) rank(ctx context.Context, snapshot *store.Snapshot, req ReportRequest) error {
	byIWS, err := iws.Rank(ctx, snapshot, iws.Request{Options: req.Ranking, In: req.In})
	if err != nil {
		return err
	}
	byIWP, err := iws.Rank(ctx, snapshot, iws.Request{Options: req.Ranking, In: req.In, ByIWP: true})
	if err != nil {
		return err
	}
	n := min(reportRanks, len(byIWS.Rows))
	r.Evidence, r.ByIWS, r.ByIWP = byIWS.Evidence, byIWS.Rows[:n], byIWP.Rows[:n]
	for _, row := range byIWP.Rows {
		if row.IWP == 1 {
			r.PerfectIWP++
		}
	}
	if i := slices.IndexFunc(byIWS.Rows, func(row iws.Row) bool { return row.Class == "other" && row.IWS > 0 }); i >= 0 {
		r.FirstIIW = string(byIWS.Rows[i].Char)
	}
	return nil
}

func reportLexicon(ctx context.Context, snapshot *store.Snapshot, name string) (*store.Lexicon, error) {
	stored := snapshot.LexiconNames()
	if name == "" && len(stored) != 1 {
		words, err := ingest.DeriveFromStore(ctx, snapshot, nil)
		if len(stored) == 0 || !errors.Is(err, ingest.ErrNoTokens) {
			return &store.Lexicon{Lexicon: words}, err
		}
	}
	if _, missing := os.Stat(name); name == "" || slices.Contains(stored, name) || missing != nil && len(stored) > 0 {
		return recall.Lexicon(snapshot, name)
	}
	words, _, err := ingest.ReadLexicon(ctx, []string{name}, nil, wordlist.Options{})
	if errors.Is(err, wordlist.ErrRunningText) {
		words, _, err = ingest.DeriveFromFiles(ctx, []string{name}, nil, format.Options{})
	}
	return &store.Lexicon{Lexicon: words, Name: name}, err
}

func withoutOrigin(s *scope.Scope, lexicon *store.Lexicon) (*scope.Scope, error) {
	hashes, err := lexicon.Origin()
	if err != nil {
		return nil, err
	}
	origin := map[index.Hash]bool{}
	for _, hash := range hashes {
		origin[hash] = true
	}
	documents, err := s.Documents()
	return scope.Of(s.Snapshot, slices.DeleteFunc(slices.Clone(documents), func(d *store.Document) bool { return origin[d.Hash] })), err
}

func study(ctx context.Context, s *scope.Scope, lexicon *store.Lexicon, asked ReportRequest) (*Study, error) {
	result := &Study{Chars: s.Size.Chars}
	tops := make([]int, slices.Max(reportTops)+1)
	for n := range tops {
		tops[n] = n
	}
	for rows, req := range map[*[]recall.Row]recall.Request{
		&result.PunctGrowth: {Set: si.Set{Classes: []string{"punct"}}, Growth: reportSteps},
		&result.Growth:      {Growth: reportSteps},
		&result.Curve:       {Set: si.Set{Ranking: asked.Ranking}, Tops: tops},
	} {
		req.AnyScript = asked.AnyScript
		measured, err := recall.MeasureIn(ctx, s, lexicon, req)
		if err != nil {
			return nil, err
		}
		*rows = measured.Rows
	}
	for _, row := range result.Curve {
		if row.Top <= 1 {
			result.FirstIIW = append(result.FirstIIW, row)
		}
		if slices.Contains(reportTops, row.Top) {
			result.ByTop = append(result.ByTop, row)
		}
	}
	return result, nil
}
