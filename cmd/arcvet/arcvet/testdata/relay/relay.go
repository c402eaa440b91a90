// Package relay stands between package far and the interfaces whose directives that needs.
package relay

import "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"

type Sink store.Sink

type Embedding interface{ Sink }

var Anonymous interface {
	//arc:consumes r
	Put(r store.Ref)
}

func Shelf() interface {
	//arc:borrowed
	Peek() store.Ref
} {
	return new(store.Shelf)
}

func New() store.Ref { return store.New() }
