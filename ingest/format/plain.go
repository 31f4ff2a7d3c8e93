package format

func readPlain(in *input) error {
	return in.document("", nil, func() error {
		return in.eachBlock(func(block []byte, line int) error {
			return in.out.sink.Text(Passage{Text: block, Anchors: append(in.out.Anchors[:0], Anchor{Line: line, Column: 1})})
		})
	})
}
