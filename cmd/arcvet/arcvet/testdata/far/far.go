// Package far is right only if directives reach it through package relay.
package far

import "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/relay"

func use(s relay.Sink, e relay.Embedding) {
	s.Put("a", relay.New())
	e.Put("a", relay.New())
	relay.Anonymous.Put(relay.New())
	relay.Shelf().Peek()
}
