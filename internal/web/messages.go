package web

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"sync"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// messagesScript gives assets/i18n.js the wordings of the messages in browser code.
type messagesScript struct {
	// path changes with the content, which an operator's catalogue can change. It is empty if there is no wording.
	path    string
	content []byte
}

var messagesScripts sync.Map // by *i18n.Language

func messagesFor(l *i18n.Language) messagesScript {
	if made, found := messagesScripts.Load(l); found {
		return made.(messagesScript)
	}
	wordings := map[string]any{}
	names, _ := fs.Glob(assets, "assets/*.js") // embedded files are always there
	for _, name := range names {
		source, _ := assets.ReadFile(name)
		for _, id := range i18n.InScript(source) {
			if wording := l.Wording(id); wording != nil {
				wordings[id] = wording
			}
		}
	}
	encoded, _ := json.Marshal(wordings) // plain values always encode
	script := messagesScript{content: fmt.Appendf(nil, "globalThis.usherMessages = %s;\n", encoded)}
	if len(wordings) > 0 {
		script.path = fmt.Sprintf("%s?v=%.6x", Asset("messages/"+l.Tag), sha256.Sum256(encoded))
	}
	messagesScripts.Store(l, script)
	return script
}

func messagesPath(l *i18n.Language) string {
	if l.Tag == i18n.Source.Tag && i18n.All()[0] == i18n.Source {
		return ""
	}
	return messagesFor(i18n.Get(l.Tag)).path
}

func serveMessages(c *Call) error {
	return sendAsset(c, mediaTypes[".js"], messagesFor(i18n.Get(c.PathValue("language"))).content)
}
