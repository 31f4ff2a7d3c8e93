package main

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"judou/cmd/judou/cli"
	"judou/internal/storetest"
)

const root = "../.."

// manual returns the text of each page, by its path in the project.
func manual(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		names, err := fs.Glob(os.DirFS(root), pattern)
		storetest.Must(t, err)
		if len(names) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, name := range names {
			text, err := os.ReadFile(path.Join(root, name))
			storetest.Must(t, err)
			pages[name] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	return pages
}

// captures returns the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	dropped := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range captures(`(?m)^#+ (.*)`, page) {
		names = append(names, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return names
}

func TestTheManualsLinksResolve(t *testing.T) {
	pages, linked := manual(t), map[string]bool{}
	code := regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	for name, page := range pages {
		for _, link := range captures(`\]\(([^):]+)\)`, code.ReplaceAllString(page, "")) {
			file, anchor, hasAnchor := strings.Cut(link, "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := os.Stat(path.Join(root, target)); err != nil || hasAnchor && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s: the link %s leads nowhere", name, link)
			}
			linked[name+" "+target] = true
		}
	}
	for name := range pages {
		for _, readme := range []string{"README.md", "README.zh.md"} {
			if name != readme && !linked[readme+" "+name] {
				t.Errorf("%s has no link to %s", readme, name)
			}
		}
	}
}

func TestTheManualNamesEveryCommandAndFlag(t *testing.T) {
	var text string
	for name, page := range manual(t) {
		if strings.HasPrefix(name, "docs/") {
			text += page
		}
	}
	flags := captures(`(--[a-z-]+)`, text)
	commands := []string{""}
	for i := 0; i < len(commands); i++ {
		var help bytes.Buffer
		command := strings.TrimSpace(commands[i])
		if cli.Run(t.Context(), strings.Fields("help "+command), nil, &help, &help) != 0 {
			t.Fatalf("help %s: %s", command, &help)
		}
		if !regexp.MustCompile("(`|judou )" + command + `\b`).MatchString(text) {
			t.Errorf("no page names the command %s", command)
		}
		for _, flag := range captures(`(?m)^ +(?:-\w, )?(--[a-z-]+)`, help.String()) {
			if !slices.Contains(flags, flag) {
				t.Errorf("no page names %s %s", command, flag)
			}
		}
		_, list, _ := strings.Cut(help.String(), "Available Commands:\n")
		list, _, _ = strings.Cut(list, "\n\n")
		for _, sub := range captures(`(?m)^  (\S+)`, list) {
			commands = append(commands, command+" "+sub)
		}
	}
	if !slices.Contains(commands, "comma train") {
		t.Errorf("found only the commands %q", commands)
	}
}
