package output

// A Format is a way to print rows.
type Format string

// The formats.
const (
	Aligned Format = "table"
	TSV     Format = "tsv"
	CSV     Format = "csv"
	JSONL   Format = "jsonl"
	XLSX    Format = "xlsx"
	JSON    Format = "json" // one array, for the API
)

// A cellWriter is how one format spells the cells of a row.
type cellWriter struct {
	keys                   []string // what precedes each cell
	rowEnd                 string
	appendText             func(dst []byte, s string) []byte
	numberStart, numberEnd string
	none                   string
}

func delimitedCells(columns int, separator string, appendText func([]byte, string) []byte) cellWriter {
	keys := make([]string, columns)
	for i := 1; i < columns; i++ {
		keys[i] = separator
	}
	return cellWriter{keys: keys, rowEnd: "\n", appendText: appendText}
}

func jsonCells(columns []string, rowEnd string) cellWriter {
	keys, before := make([]string, len(columns)), "{"
	for i, name := range columns {
		keys[i], before = before+string(appendJSON(nil, name))+":", ","
	}
	return cellWriter{keys: keys, rowEnd: rowEnd, appendText: appendJSON, none: "null"}
}

func workbookCells(columns int, appendText func([]byte, string) []byte) cellWriter {
	keys := make([]string, max(1, columns))
	keys[0] = "<row>"
	return cellWriter{keys: keys, rowEnd: "</row>", appendText: appendText, numberStart: "<c><v>", numberEnd: "</v></c>", none: "<c/>"}
}
