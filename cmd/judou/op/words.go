package op

import (
	"cmp"
	"fmt"
	"strconv"

	"judou/cmd/judou/output"
	"judou/index"
	"judou/ingest"
	"judou/ingest/wordlist"
	"judou/internal/message"
	"judou/query/scope"
	"judou/query/words"
	"judou/store"
)

var _ = Add(&Op{
	Name: "words", Define: findWords, HTTP: Heavy, Formats: dictionaryFormats,
	Summary: "Find the corpus's words without a dictionary, best first",
	Help:    "The score is roughly the chance that a string is a word. --format also takes\njieba, rime and hanlp.",
	Example: "judou words --exclude jieba --limit 100\njudou words --in laws --by term\njudou words --min-score 0.5 --format jieba > user.dict",
})

type wordsRequest struct {
	words.Request
	per, gold, save string
	each            int
}

func findWords(p *Params) Run {
	var req wordsRequest
	InParam(p, &req.In)
	PerParam(p, &req.per)
	eachParam(p, &req.each)
	by := "score"
	p.Add(&by, "by", "order by this `RATING`: score, or term for the corpus's own terms first").OneOf("score", "term")
	memoryParam(p, &req.Memory, "by reading the text more often")
	p.Add(&req.Against, "against", fmt.Sprintf("keep the words that are %d times rarer in this `PATTERN`; repeatable", words.Particular)).From(collections)
	p.Add(&req.Exclude, "exclude", "leave out the words of this `LEXICON`; repeatable").From(lexicons)
	evidenceParam(p, &req.Evidence)
	p.Add(&req.MinCount, "min-count", "keep the words that occur at least `N` times (default: 3, and more in a large corpus)")
	p.Add(&req.MinScore, "min-score", fmt.Sprintf("keep the words that score at least `X` (default: %v, and terms that stand free)", words.DefaultMinScore))
	p.Add(&req.MinLen, "min-len", "keep the words of at least `N` characters")
	p.Add(&req.MaxLen, "max-len", "keep the words of at most `N` characters")
	p.Add(&req.OnlyHan, "han", "keep the words that are all Han")
	p.Add(&req.gold, "gold", "score the list, up to --limit, against this `LEXICON`").From(lexicons).Local()
	p.Add(&req.save, "save", "put the list into the store as the lexicon `NAME`").Local()
	p.Exclusive("per", "gold", "save")
	return func(c *Call) error {
		req.ByTerm = by == "term"
		switch {
		case req.each < 0 || req.each > 0 && req.per == "":
			return errEach
		case req.MinScore < 0:
			return message.BadRequest("{param min-score} %v: scores lie in 0 to 1", req.MinScore)
		case req.MinScore == 0 && p.Given("min-score"):
			req.MinScore = -1 // to the library, 0 is the default
		}
		if wantsDictionary(c) && req.per+req.gold != "" {
			return message.BadRequest("a dictionary has no room for {param per} or {param gold}")
		}
		if req.gold+req.save != "" {
			req.Limit, c.Limit = c.textLimit, 0 // the limit cuts the list that is scored or saved
		} else if req.per == "" {
			req.Limit = c.Limit
		}
		if p.Given("save") {
			return req.saveLexicon(c)
		}
		return c.View(func(snapshot *store.Snapshot) error {
			if req.gold != "" {
				return req.printGrades(c, snapshot)
			}
			return req.print(c, snapshot)
		})
	}
}

func (req *wordsRequest) find(c *Call, snapshot *store.Snapshot) (*words.Result, error) {
	req.Memory = cmp.Or(req.Memory, c.Memory, words.DefaultMemory)
	defer LimitMemory(req.Memory)()
	result, err := words.Find(c.Ctx, snapshot, req.Request)
	switch {
	case err != nil:
	case result.Total > 0:
		c.NoteEvidence(result.Evidence)
		c.noteRoutine("found %s with a count of %d or more", message.Count(result.Total, "word"), result.MinCount)
	case req.save == "":
		c.Note("no words: %v", result.Note)
	default:
		err = message.Errorf("no words to save: %v", result.Note)
	}
	return result, err
}

func (req *wordsRequest) print(c *Call, snapshot *store.Snapshot) error {
	text, err := scope.New(snapshot, req.In)
	if err == nil {
		_, err = text.Groups(req.per) // a mistyped key is refused before the search
	}
	if err != nil {
		return err
	}
	result, err := req.find(c, snapshot)
	if err != nil {
		return err
	}
	if wantsDictionary(c) {
		return req.printDictionary(c, snapshot, result)
	}
	columns := Columns("word count score adjunction first_iwp last_iwp cohesion left_entropy right_entropy" +
		columnIf(req.ByTerm, "term") + columnIf(len(req.Against) > 0, "against") + columnIf(req.per != "", "chars") + "example")
	return c.Table(withGroup(req.per, columns), func(t *output.Table) error {
		if req.per == "" {
			t.Total = int64(result.Total)
			req.addRows(t, words.Group{Words: result.Words})
			return nil
		}
		for group, err := range result.Per(c.Ctx, snapshot, req.per) {
			if err != nil || !req.addRows(t, group) {
				return err
			}
		}
		return nil
	})
}

func (req *wordsRequest) printDictionary(c *Call, snapshot *store.Snapshot, result *words.Result) (err error) {
	layout, entries := string(c.Format), result.Words
	if layout == "jieba" && req.ByTerm {
		layout = "jieba-user" // with no counts, jieba keeps each term whole
	} else if layout == "jieba" {
		entries, err = result.Dictionary(c.Ctx, snapshot)
		if err != nil {
			return err
		}
		if phrases := len(result.Words) - len(entries); phrases > 0 {
			c.Note("left out %s that running text seldom has as one word; {param by} term keeps them", message.Count(phrases, "string"))
		}
	}
	return printDictionary(c, layout, "words", len(entries), func(i int) wordlist.Entry {
		return wordlist.Entry{Word: entries[i].Text, Freq: entries[i].Count}
	})
}

// addRows reports whether more are wanted.
func (req *wordsRequest) addRows(t *output.Table, group words.Group) bool {
	for i := range min(len(group.Words), cmp.Or(req.each, len(group.Words))) {
		w := &group.Words[i]
		groupCell(t, req.per, group.Value).Text(w.Text).Int(w.Count).Rounded(float64(w.Score), 4).Int(w.Adjunction)
		for _, signal := range [...]float32{w.FirstIWP, w.LastIWP, w.Cohesion, w.LeftEntropy, w.RightEntropy} {
			t.Rounded(float64(signal), 3)
		}
		if req.ByTerm {
			t.Rounded(float64(w.Term), 4)
		}
		if len(req.Against) > 0 {
			t.Int(w.Against)
		}
		if req.per != "" {
			t.Int(group.Chars)
		}
		if !t.Text(w.Example).End() {
			return false
		}
	}
	return true
}

func (req *wordsRequest) printGrades(c *Call, snapshot *store.Snapshot) error {
	gold, err := snapshot.Lexicon(req.gold)
	if err != nil {
		return err
	}
	result, err := req.find(c, snapshot)
	if err != nil {
		return err
	}
	grades, err := result.Grade(snapshot, gold.Lexicon)
	if err != nil {
		return err
	}
	return List(c, Columns("length found correct precision gold recall"), grades, func(t *output.Table, g words.Grade) {
		length := strconv.Itoa(g.Length)
		if g.Length == 0 {
			length = "total"
		}
		t.Text(length).Int(int64(g.Found)).Int(int64(g.Correct)).Float(g.Precision()).Int(int64(g.Gold)).Float(g.Recall())
	})
}

func (req *wordsRequest) saveLexicon(c *Call) error {
	if c.Output != "" || wantsDictionary(c) {
		return message.BadRequest("{param save} prints nothing; `{op lexicon show} %s` then writes the words", req.save)
	}
	var saved int
	var replaced bool
	err := ingest.PutLexicon(c.Ctx, c.Store(), req.save, func(snapshot *store.Snapshot) (*index.Lexicon, error) {
		_, err := snapshot.Lexicon(req.save)
		replaced = err == nil
		result, err := req.find(c, snapshot)
		if err != nil {
			return nil, err
		}
		saved = len(result.Words)
		return words.Lexicon(result.Words)
	})
	if err == nil && replaced {
		c.Note("replaced the lexicon %s: %s", req.save, message.Count(saved, "word"))
	} else if err == nil {
		c.Note("saved as the lexicon %s: %s", req.save, message.Count(saved, "word"))
	}
	return err
}
