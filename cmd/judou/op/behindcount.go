package op

import (
	"judou/internal/message"
	"judou/query/search"
	"judou/query/sketch"
	"judou/store"
)

// behindCountParams declares what keeps kwic to the lines that another operation counted, and returns what runs it.
func behindCountParams(p *Params, req *search.KWICRequest) func(*Call, *store.Snapshot) (*search.Concordance, error) {
	var relation, grammar string
	by := "text"
	p.Add(&req.Near.Text, "near", "give a line for each time that collocates counts this `WORD`")
	window := windowParams(p)
	unitParams(p, &req.Near.Unit, &req.Near.Tags)
	p.Add(&relation, "relation", "give a line for each pair that a sketch of the word counts in this `RELATION`")
	p.Add(&grammar, "grammar", "take the relations from this `FILE`").Input()
	p.Add(&req.Words, "words", "take the pattern as a row of wordlist: whole words, with spaces between")
	p.Add(&req.Form.Text, "form", "keep the hits that freq counts as this `TEXT`")
	p.Add(&req.Form.Group, "group", "the form is what the `N`th pair of parentheses matched")
	p.Add(&by, "by", "the form is of this `KIND`: text, or tag").OneOf("text", "tag")
	for _, other := range []string{"window", "left", "right", "unit", "words", "form", "any-script"} {
		p.Exclusive("relation", other)
	}
	p.Exclusive("words", "near")
	return func(c *Call, snapshot *store.Snapshot) (_ *search.Concordance, err error) {
		switch {
		case req.Near.Text == "" && p.Given("near", "window", "left", "right", "unit"):
			return nil, message.BadRequest("a window and a unit need a word for {param near}")
		case len(req.Near.Tags) > 0 && req.Near.Text == "" && relation == "" && !req.Words:
			return nil, message.BadRequest("{param tag} needs {param near}, {param relation} or {param words}; in a pattern, write <发展/VERB>")
		case req.Form.Text == "" && p.Given("form", "group", "by"):
			return nil, message.BadRequest("{param group} and {param by} need a text for {param form}")
		case relation == "" && p.Given("relation", "grammar"):
			return nil, message.BadRequest("{param relation} needs a name, such as object")
		}
		asked := *req
		if relation == "" {
			asked.Form.ByTag = by == "tag"
			if asked.Near.Window, err = window(); err != nil {
				return nil, err
			}
			return search.KWIC(c.Ctx, snapshot, asked)
		}
		pair := sketch.Pair{Relation: relation, Collocate: req.Near.Text, Tags: req.Near.Tags}
		if pair.Grammar, err = readGrammar(grammar); err != nil {
			return nil, err
		}
		asked.Near = search.Near{}
		return sketch.KWIC(c.Ctx, snapshot, asked, pair)
	}
}
