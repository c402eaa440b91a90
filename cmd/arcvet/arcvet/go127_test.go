//go:build go1.27

package arcvet_test

import (
	"go/ast"
	"testing"
)

// The program is a string, since the gofmt of Go 1.26 cannot parse it.
func TestGo127(t *testing.T) {
	act := load(t, testdata+"classes")[0]
	file := parse(t, act.Package.Fset, "p.go", `package p

import (
	. "github.com/swiftrt/swiftrt/cmd/arcvet/arcvet/testdata/store"
	"github.com/swiftrt/swiftrt/heapobject"
)

type generic struct{}

func (generic) use[T any](heapobject.Ref[T]) {}

//arc:consumes r
func (generic) take[T any](r heapobject.Ref[T]) { r.Release() }

func genericMethods(r Ref) {
	generic.use[Item](generic{}, r)
	generic{}.use[Item](r)
	generic{}.take[Item](New())
	generic{}.take(New())
	bound := generic{}.take[Item]
	bound(New())
}

type subItem struct{ Item }

func promotedFields() heapobject.Ref[subItem] { return heapobject.New(subItem{N: 1, Next: New()}) }

func wrong(r Ref) heapobject.Ref[subItem] { return heapobject.New(subItem{Next: r}) }
`)
	found := recheck(t, act, []*ast.File{file})
	if len(found) != 1 || found[0].Pos < file.Decls[len(file.Decls)-1].Pos() {
		t.Errorf("got %v, want one finding in the last function", found)
	}
}
