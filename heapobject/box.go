package heapobject

// A Box is the class of an object that holds one variable: a var that closures
// capture, or the payload of an indirect enum case.
type Box[T any] struct {
	Value T `arc:"value"`
}

// AllocBox consumes v, and returns the only reference to a box that holds it. It
// is swift_allocBox.
//
//arc:consumes v
func AllocBox[T any](v T) Ref[Box[T]] { return New(Box[T]{v}) }

// ProjectBox returns the address of a box's variable. box is borrowed. It is
// swift_projectBox.
func ProjectBox[T any](box Ref[Box[T]]) *T { return &box.Get().Value }

// MakeBoxUnique is ProjectBox, but first replaces a shared box with one that
// holds a [Copy] of its value. It is swift_makeBoxUnique.
func MakeBoxUnique[T any](box *Ref[Box[T]]) *T {
	if !box.IsUnique() {
		box.Assign(AllocBox(Copy(box.Get().Value)))
	}
	return ProjectBox(*box)
}
