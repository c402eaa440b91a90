package heapobject

import "github.com/swiftrt/swiftrt/internal/class"

// A Closure is a counted reference to a function of type F and its captures, like
// an escaping closure in Swift. Call it with c.Get().Call(args). As with any
// object, the caller must hold it for the call: Retain it first if the body can
// replace the variable that it was read from.
type Closure[F any] = Ref[Func[F]]

// Func is the superclass of every closure of type F.
type Func[F any] struct{ Call F }

// context is the class of the closures with captures of type C.
type context[F, C any] struct {
	Func[F]
	captures C `arc:"value"`
}

// ClassRole implements class.Private.
func (*context[F, C]) ClassRole() (class.Role, string) { return class.Closure, "closure" }

// NewClosure consumes captures, which is a handle or a struct of them, and
// returns the only reference to a closure that releases them when it dies. bind
// is called once, with their final address, and returns the body.
//
// The body must reach handles through that address. One that Go's own capture
// rules let it see is not counted.
//
//arc:consumes captures
func NewClosure[F, C any](captures C, bind func(captures *C) F) Closure[F] {
	s, bound := New(context[F, C]{captures: captures}).s, false
	defer func() {
		if !bound {
			_ = abandon(s, nil)
		}
	}()
	c := (*context[F, C])(s.Header().Payload())
	c.Call, bound = bind(&c.captures), true
	return Closure[F]{s: s}
}
