package render

import (
	"fmt"
	"html/template"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template/parse"
)

const escaperPrefix = "_html_template_"

const (
	unreserved = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"
	inURL      = unreserved + "/?=#:"
)

func harmlessInHTML(b byte) bool { return !strings.ContainsRune("\x00\"&'+<>", rune(b)) }

// harmless says which bytes each of the common escapers leaves as they are. Any other text is given to the escaper itself.
var harmless = map[string]func(byte) bool{
	"htmlescaper":   harmlessInHTML,
	"attrescaper":   harmlessInHTML,
	"rcdataescaper": harmlessInHTML,
	"urlfilter":     func(b byte) bool { return b != ':' },
	"urlnormalizer": func(b byte) bool { return strings.IndexByte(inURL, b) >= 0 },
	"urlescaper":    func(b byte) bool { return strings.IndexByte(unreserved, b) >= 0 },
}

// escaper is the functions that html/template has put at the end of an action.
type escaper struct {
	// leaves is nil unless all of them are common.
	leaves *[256]bool
	// takesHTML is set between tags.
	takesHTML bool
	inFull    func(args []any) any
}

var escapers = struct {
	sync.Mutex
	byPipeline map[string]*escaper
}{byPipeline: map[string]*escaper{}}

// cutEscapers divides an action's commands into the template's own and their escaper.
func cutEscapers(commands []*parse.CommandNode) ([]*parse.CommandNode, *escaper) {
	var names []string
	for _, command := range slices.Backward(commands) {
		name, isName := command.Args[0].(*parse.IdentifierNode)
		if !isName || !strings.HasPrefix(name.Ident, escaperPrefix) || len(command.Args) > 1 {
			break
		}
		names = slices.Insert(names, 0, name.Ident)
	}
	if names == nil {
		panic(fmt.Sprintf("html/template has not escaped %s", commands))
	}
	return commands[:len(commands)-len(names)], escaperOf(names)
}

func escaperOf(names []string) *escaper {
	pipeline := "index .Args 0 | " + strings.Join(names, " | ")
	escapers.Lock()
	defer escapers.Unlock()
	if known := escapers.byPipeline[pipeline]; known != nil {
		return known
	}
	e := &escaper{
		leaves: harmlessToAll(names), takesHTML: slices.Equal(names, []string{escaperPrefix + "htmlescaper"}),
		inFull: standard(pipeline, names...),
	}
	escapers.byPipeline[pipeline] = e
	return e
}

func harmlessToAll(names []string) *[256]bool {
	var leaves [256]bool
	for i, name := range names {
		isHarmless := harmless[strings.TrimPrefix(name, escaperPrefix)]
		if isHarmless == nil {
			return nil
		}
		for b := range leaves {
			leaves[b] = (i == 0 || leaves[b]) && isHarmless(byte(b))
		}
	}
	return &leaves
}

var (
	stringType = reflect.TypeFor[string]()
	htmlType   = reflect.TypeFor[template.HTML]()
)

func (e *escaper) append(out []byte, value reflect.Value) []byte {
	if !value.IsValid() {
		return append(out, e.inFull([]any{nil}).(string)...)
	}
	if e.takesHTML && value.Type() == htmlType {
		return append(out, value.String()...)
	}
	if text, plain := plainText(value); plain && e.leavesAlone(text) {
		return append(out, text...)
	}
	return append(out, e.inFull([]any{value.Interface()}).(string)...)
}

// plainText prints a string or an integer, unless it has one of the types by which html/template knows trusted text.
func plainText(value reflect.Value) (text string, plain bool) {
	switch t := value.Type(); {
	case t == stringType:
		return value.String(), true
	case value.CanInt() && t.NumMethod() == 0:
		return strconv.FormatInt(value.Int(), 10), true
	case value.CanInt(), value.CanUint(), t.Kind() == reflect.String && t.PkgPath() != htmlType.PkgPath():
		return fmt.Sprint(value.Interface()), true
	}
	return "", false
}

func (e *escaper) leavesAlone(text string) bool {
	if e.leaves == nil {
		return false
	}
	for i := range len(text) {
		if !e.leaves[text[i]] {
			return false
		}
	}
	return true
}
