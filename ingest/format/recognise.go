package format

// A textFormat is one way to turn decoded text into documents.
type textFormat struct {
	name    string
	aliases []string
	matches func(sample []byte) bool
	read    func(*input) error
}

var textFormats = []textFormat{
	{name: "pku", matches: isPKU, read: readTagged},
	{name: "pku-raw", matches: hasLineIDs, read: readLineIDs},
	{name: "tagged", matches: isTagged, read: readTagged},
	{name: "segmented", matches: isSegmented, read: readSegmented},
	{name: "text", matches: func([]byte) bool { return true }, read: readPlain},
}

func (in *input) sample() []byte { return head(in.unread, sampleSize) }

func (in *input) recognise() *textFormat {
	for i, f := range textFormats {
		if f.matches(in.sample()) {
			return &textFormats[i]
		}
	}
	return nil
}
