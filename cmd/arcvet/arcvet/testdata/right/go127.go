//go:build go1.27

package right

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

func promotedFields() heapobject.Ref[subItem] { return heapobject.New(subItem{N: 1, Next: New()}) }
