package format

// readPlain reads text and Markdown, whose every character is text.
func readPlain(in *input) error {
	w := &in.out
	return in.document("", nil, func() error {
		p := prose{in: in}
		err := in.eachBlock(func(block []byte, line int) error {
			if p.study(block); p.joins() || len(w.drop) > 0 {
				return p.write(block, line, true)
			}
			w.Anchors = append(w.Anchors[:0], Anchor{Line: line, Column: 1})
			defer w.reset()
			return w.sink.Text(Passage{Text: block, Anchors: w.Anchors})
		})
		if err != nil {
			return err
		}
		return p.close()
	})
}
