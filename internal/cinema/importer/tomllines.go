package importer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// sources says where each value of a TOML file was written, by its path, such as
// "cinema.1.screen.2.name". Lists count from 1. The decoder itself keeps no positions.
type sources map[string]string

// of returns the source of a value, or else of the nearest thing around it.
func (s sources) of(path string) string {
	for s[path] == "" && path != "" {
		path = path[:max(0, strings.LastIndexByte(path, '.'))]
	}
	return s[path]
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func item(path string, index int) string { return join(path, strconv.Itoa(index+1)) }

type locator struct {
	file   string
	parser unstable.Parser
	breaks []int // the offset of each line's end
	*document
}

var figure = regexp.MustCompile(`^\d+\.\d{2,}$`)

// locate finds the sources and the figures in a file that has been decoded without error.
func locate(file, text string) *document {
	l := &locator{file: file, document: &document{sources: sources{"": file}, figures: map[string]string{}, refused: map[string]bool{}}}
	for offset, letter := range text {
		if letter == '\n' {
			l.breaks = append(l.breaks, offset)
		}
	}
	l.parser.Reset([]byte(text))
	table, lengths := "", map[string]int{}
	for l.parser.NextExpression() {
		node := l.parser.Expression()
		if node.Kind == unstable.KeyValue {
			l.keyValue(table, node)
			continue
		}
		// In a table's heading, the name of a list stands for its latest entry.
		table = ""
		for keys := node.Key(); keys.Next(); {
			table = l.key(table, keys.Node())
			if keys.IsLast() && node.Kind == unstable.ArrayTable {
				lengths[table]++
				l.sources[item(table, lengths[table]-1)] = at(file, l.line(keys.Node()))
			}
			if lengths[table] > 0 {
				table = item(table, lengths[table]-1)
			}
		}
	}
	return l.document
}

func (l *locator) line(node *unstable.Node) int {
	before, _ := slices.BinarySearch(l.breaks, int(node.Raw.Offset))
	return before + 1
}

func (l *locator) key(path string, key *unstable.Node) string {
	path = join(path, strings.ToLower(string(key.Data)))
	if l.sources[path] == "" {
		l.sources[path] = at(l.file, l.line(key))
	}
	return path
}

func (l *locator) keyValue(path string, node *unstable.Node) {
	for keys := node.Key(); keys.Next(); {
		path = l.key(path, keys.Node())
	}
	l.value(path, node.Value())
}

func (l *locator) value(path string, node *unstable.Node) {
	switch children := node.Children(); node.Kind {
	case unstable.InlineTable:
		l.sources[path] = at(l.file, l.line(node))
		for children.Next() {
			l.keyValue(path, children.Node())
		}
	case unstable.Array:
		for i := 0; children.Next(); i++ {
			l.value(item(path, i), children.Node())
		}
	case unstable.Float:
		if figure.Match(node.Data) {
			l.figures[path] = string(node.Data)
		}
	case unstable.String:
		// The lines of a plan count as a list. A break after the opening quotes is not part of the text.
		breaks := strings.Count(string(node.Data), "\n")
		if skipped := strings.Count(string(l.parser.Raw(node.Raw)), "\n") - breaks; skipped >= 0 && skipped+breaks > 0 {
			for i := range breaks + 1 {
				l.sources[item(path, i)] = at(l.file, l.line(node)+skipped+i)
			}
		}
	}
}
