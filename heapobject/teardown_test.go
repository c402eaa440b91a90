package heapobject_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

func goexit() error { runtime.Goexit(); return nil }

// collectErrors takes over the error handler for the test.
func collectErrors(t *testing.T) *[]error {
	errs := new([]error)
	previous := heapobject.SetErrorHandler(func(err error) { *errs = append(*errs, err) })
	t.Cleanup(func() { heapobject.SetErrorHandler(previous) })
	return errs
}

func TestDeinitErrors(t *testing.T) {
	outer, inner := errors.New("outer"), errors.New("inner")
	failing := func() probeRef {
		return newProbe(func(probeRef) error { return outer }, newProbe(func(probeRef) error { return inner }))
	}
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var logged bytes.Buffer
		log.SetOutput(&logged)
		defer log.SetOutput(os.Stderr)
		r := failing()
		r.Release()
		if !strings.Contains(logged.String(), "deinit of heapobject_test.probe: inner") {
			t.Errorf("logged %q", &logged)
		}

		handled := collectErrors(t)
		r = failing()
		shared := r.Retain()
		if err := shared.Close(); err != nil {
			t.Errorf("a Close that was not the last gave %v", err)
		}
		if err := r.Close(); !errors.Is(err, outer) || !errors.Is(err, inner) || len(*handled) > 0 {
			t.Errorf("Close gave %v, and the handler got %v", err, *handled)
		}
		r = failing()
		r.Release()
		if len(*handled) != 1 || !errors.Is((*handled)[0], inner) {
			t.Errorf("the handler got %v", *handled)
		}
	})
}

func TestTeardownFinishes(t *testing.T) {
	boom := errors.New("boom")
	const n = 2000
	for name, abort := range map[string]func() error{"panic": func() error { panic(boom) }, "Goexit": goexit} {
		for _, every := range []int{1, n} {
			t.Run(fmt.Sprint(name, "/every", every), func(t *testing.T) {
				testutil.Both(t, inspect.Check, func(t *testing.T) {
					handled, deinits := collectErrors(t), 0
					var head probeRef
					for range n {
						head = newProbe(func(probeRef) error {
							if deinits++; deinits%every == 7%every {
								return abort()
							}
							return nil
						}, head)
					}
					var panicked error
					returned := false
					testutil.Together(func() { panicked, returned = testutil.Recover(head.Release), true })
					if isPanic := name == "panic"; deinits != n || returned != isPanic || errors.Is(panicked, boom) != isPanic {
						t.Errorf("%d deinits; returned %v with %v", deinits, returned, panicked)
					}
					if later := strings.Count(fmt.Sprint(*handled), "boom"); name == "panic" && later != n/every-1 {
						t.Errorf("the handler got %d later panics", later)
					}
				})
			})
		}
	}
}

// A mark records whether marks die in rising or falling order.
type mark struct {
	index int32
	next  *int32
	step  int32
}

func (m *mark) Deinit() {
	if m.index == *m.next {
		*m.next += m.step
	}
}

type (
	markRef = heapobject.Ref[mark]
	// A list's one link is released last, so its marks die from the head on.
	list struct {
		next heapobject.Ref[list]
		mark markRef
	}
	// Any other link is released in its place, so these die from the tail on.
	fork struct {
		next, Other heapobject.Ref[fork]
		mark        markRef
	}
	linked[L any] struct {
		next L `arc:"owned"`
		mark markRef
	}
	anyRef = heapobject.Any[any]
)

// chain builds n nodes from the tail, and checks the order in which they die.
func chain[T any](fromHead bool, node func(next heapobject.Ref[T], mark markRef) T) func(*testing.T, int32) {
	return func(t *testing.T, n int32) {
		next, step, end := int32(0), int32(1), n
		if fromHead {
			next, step, end = n-1, -1, -1
		}
		var head heapobject.Ref[T]
		for i := range n {
			head = heapobject.New(node(head, heapobject.New(mark{i, &next, step})))
		}
		head.Release()
		if next != end {
			t.Errorf("of %d nodes, %d was out of order", n, next)
		}
	}
}

func through[L any](link func(anyRef) L) func(*testing.T, int32) {
	return chain(false, func(next heapobject.Ref[linked[L]], m markRef) linked[L] {
		return linked[L]{link(heapobject.ToAny[any](next)), m}
	})
}

var chainLength = flag.Int("chain", 1_000_000, "nodes in each chain of TestLongChains")

func TestLongChains(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	for name, test := range map[string]func(*testing.T, int32){
		"list":  chain(true, func(next heapobject.Ref[list], m markRef) list { return list{next, m} }),
		"fork":  chain(false, func(next heapobject.Ref[fork], m markRef) fork { return fork{next: next, mark: m} }),
		"array": through(func(next anyRef) cow.Array[anyRef] { return cow.Of(next) }),
		"box":   through(heapobject.AllocBox[anyRef]),
		"closure": through(func(next anyRef) heapobject.Closure[func()] {
			return heapobject.NewClosure(next, func(*anyRef) func() { return nil })
		}),
	} {
		t.Run(name, func(t *testing.T) { test(t, int32(testutil.Scale(*chainLength))) })
	}
	for name, test := range map[string]func(*testing.T, int32){
		"slice":     through(func(next anyRef) []anyRef { return []anyRef{next} }),
		"map":       through(func(next anyRef) map[int]anyRef { return map[int]anyRef{1: next} }),
		"pointer":   through(func(next anyRef) *anyRef { return &next }),
		"interface": through(func(next anyRef) any { return next }),
	} {
		t.Run(name, func(t *testing.T) { test(t, int32(testutil.Scale(*chainLength/10))) })
	}
}

type (
	item struct {
		next heapobject.Ref[item]
		own  probeRef
	}
	subItem struct {
		item
		extra probeRef
	}
)

// The order is that of Swift 6.0.3: the head keeps its subclass's fields until the
// rest of the list has gone.
func TestListOfSubclassInstances(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var log testutil.Log
		var head heapobject.Ref[item]
		for _, name := range []string{"c", "b", "a"} {
			head = heapobject.Upcast[item](heapobject.New(subItem{item{head, logged(&log, name)}, logged(&log, name+".extra")}))
		}
		head.Release()
		log.Want(t, "a", "b", "b.extra", "c", "c.extra", "a.extra")
	})
}

type unlinking struct {
	next heapobject.Ref[unlinking]
	own  probeRef
	log  *testutil.Log
	name string
}

func (u *unlinking) Deinit() {
	if u.log.Add(u.name); u.name != "a" {
		u.next.Release()
	}
}

// Swift 6.0.3 holds each inner node's successor, so clearing the link changes nothing.
func TestListWhoseNodesClearTheirLinks(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var log testutil.Log
		var head heapobject.Ref[unlinking]
		for _, name := range []string{"d", "c", "b", "a"} {
			head = heapobject.New(unlinking{head, logged(&log, name+".own"), &log, name})
		}
		head.Release()
		log.Want(t, "a", "a.own", "b", "b.own", "c", "c.own", "d", "d.own")
	})
}

func TestBurstIsGivenBack(t *testing.T) {
	before := testutil.HeapInUse()
	burst := make([]heapobject.Ref[[2]int], testutil.Scale(2**chainLength))
	for i := range burst {
		burst[i] = heapobject.New([2]int{})
	}
	for i := range burst {
		burst[i].Release()
	}
	kept := testutil.HeapInUse() - before
	if t.Logf("%d bytes stay held", kept); kept > 2<<20 {
		t.Error("too many")
	}
}
