package heapobject

import "github.com/swiftrt/swiftrt/internal/layout"

// Recycled, as a field of a class, lets the runtime reuse the memory of that class's
// instances, and of its subclasses', so that they allocate nothing in steady state:
//
//	type Particle struct {
//		_    heapobject.Recycled
//		X, Y float64
//	}
//
// The contract is that of sync.Pool: no pointer into the object may outlive its last
// release. A handle that does still traps. The field takes no room unless it is last.
// A closure is recycled if its captures are a struct with such a field.
type Recycled struct{ _ layout.Recycled }
