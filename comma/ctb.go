package comma

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// FileIDs are numbers of Chinese Treebank files, sorted: 1 for chtb_0001.fid.
// Not promised.
type FileIDs []int

const maxFileID = 99_999

// ParseFileIDs reads a list such as "1-40, 901-931, 1018".
// Not promised.
func ParseFileIDs(list string) (FileIDs, error) {
	var ids FileIDs
	list = strings.NewReplacer("，", ",", "–", "-", " - ", "-", " -", "-", "- ", "-").Replace(list)
	for part := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		if firstErr != nil || lastErr != nil || first > last || last > maxFileID {
			return nil, fmt.Errorf("%q is no file id or range of them; write a list like 1-40,901-931,1018", part)
		}
		for id := first; id <= last; id++ {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// String returns the ids as a list of numbers and ranges.
func (ids FileIDs) String() string {
	var parts []string
	for len(ids) > 0 {
		run := 1
		for run < len(ids) && ids[run] == ids[0]+run {
			run++
		}
		part := strconv.Itoa(ids[0])
		if run > 1 {
			part += "-" + strconv.Itoa(ids[run-1])
		}
		parts, ids = append(parts, part), ids[run:]
	}
	return strings.Join(parts, ",")
}

func (ids FileIDs) has(id int) bool {
	_, found := slices.BinarySearch(ids, id)
	return found
}

// A Split divides a Chinese Treebank by file, into the parts that [PartNames] lists.
// Not promised.
type Split [len(PartNames)]FileIDs

// PaperSplit returns the split of the paper's Table 3.
//
// The table gives 1037-1043 to training and 1036-1044 to the test. The training
// list skips exactly 1036 and 1044, as it skips every other test file, so the
// test range is read as those two files, and no file is in both.
// Not promised.
func PaperSplit() Split {
	ids := func(list string) FileIDs {
		parsed, _ := ParseFileIDs(list)
		return parsed
	}
	return Split{
		ids("81-325,400-454,500-554,590-596,600-885,1001-1017,1019,1021-1035,1037-1043,1045-1059," +
			"1062-1071,1073-1078,1100-1117,1130-1131,1133-1140,1143-1147,1149-1151"),
		ids("41-80,1120-1129,2140-2159,2280-2294,2550-2569,2775-2799,3080-3109"),
		ids("1-40,901-931,1018,1020,1036,1044,1060-1061,1072,1118-1119,1132,1141-1142,1148"),
	}
}

// PartNames are those of the parts of a [Split]. Not promised.
var PartNames = [3]string{"train", "dev", "test"}

// Check returns an error if a file is in two parts.
func (s Split) Check() error {
	for i, part := range s {
		next := (i + 1) % len(s)
		if both := slices.DeleteFunc(slices.Clone(part), func(id int) bool { return !s[next].has(id) }); len(both) > 0 {
			return fmt.Errorf("files %s are in both %s and %s; give each to one part", both, PartNames[i], PartNames[next])
		}
	}
	return nil
}

// fileID returns the number in a name such as chtb_0001.fid, or −1.
func fileID(path string) int {
	name, isTreebank := strings.CutPrefix(strings.ToLower(filepath.Base(path)), "chtb_")
	digits, _, _ := strings.Cut(name, ".")
	if id, err := strconv.Atoi(digits); isTreebank && err == nil {
		return id
	}
	return -1
}

// treebankFiles picks one file of trees for each id, in order of id. A release
// also has each text raw, segmented and tagged, and some have two encodings.
func treebankFiles(paths []string) []string {
	byID := map[int]string{}
	for _, path := range paths {
		lower := strings.ToLower(path)
		treeless := slices.Contains([]string{"raw", "segmented", "postagged"}, filepath.Base(filepath.Dir(lower))) ||
			slices.Contains([]string{".raw", ".seg", ".pos"}, filepath.Ext(lower))
		if id := fileID(path); id >= 0 && !treeless && byID[id] == "" {
			byID[id] = path
		}
	}
	var files []string
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		files = append(files, byID[id])
	}
	return files
}
