package property_test

import (
	"encoding/json"
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/property"
)

type (
	socket   struct{ closed *int }
	registry struct{ socket heapobject.Ref[socket] }
)

func (s *socket) Deinit() { *s.closed++ }

// wantRefusals gives a new value to each call that consumes one.
func wantRefusals[T any](t *testing.T, kind error, value func() T) {
	t.Helper()
	zero := func() (v T) { return v }
	unreached := property.Observers[int, T]{WillSet: func(int, T) { t.Error("an observer ran") }}
	for _, consume := range []func(T){
		func(v T) { property.MakeStored(v) },
		func(v T) { property.MakeObserved(v, unreached) },
		new(property.Stored[T]).Set,
		new(property.Lazy[int, T]).Set,
		func(v T) { new(property.Observed[int, T]).Set(0, v) },
		func(v T) { new(property.MakeLazy(func(int) T { return v })).Get(0) },
		property.Static(zero).Set,
		property.ObservedStatic(zero, property.Observers[*property.Global[T], T]{}).Set,
		property.Observe(0, property.MakeComputed(zero, func(T) {}), unreached).Set,
	} {
		testutil.WantPanic(t, func() { consume(value()) }, kind)
	}
}

func TestPropertiesRefuseWhatTheyWouldLose(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		wantRefusals(t, metadata.ErrLayout, func() *registry { return new(registry) })
		wantRefusals(t, metadata.ErrLayout, func() any { return new(registry) })
		wantRefusals(t, metadata.ErrDeinit, func() socket { return socket{} })
		type half struct {
			found heapobject.Ref[socket]
			lost  any `arc:"owned"`
		}
		made, closed := 0, 0
		wantRefusals(t, metadata.ErrDeinit, func() half { made++; return half{heapobject.New(socket{&closed}), socket{}} })
		if closed != made {
			t.Errorf("%d of %d refused values were released", closed, made)
		}
	})
}

func TestStaticOfAnyType(t *testing.T) {
	singleton := &registry{heapobject.New(socket{new(int)})}
	defer singleton.socket.Release()
	pointer := property.Static(func() *registry { return singleton })
	dynamic := property.Static(func() any { return singleton })
	byName := property.Static(func() map[string]*registry { return map[string]*registry{"": singleton} })
	if pointer.Get() != singleton || dynamic.Get() != singleton || byName.Get()[""] != singleton || !singleton.socket.IsUnique() {
		t.Error("Get changed a pointer, or what it leads to")
	}
	sockets := property.Static(func() []heapobject.Ref[socket] { return nil })
	sockets.Modify(func(s *[]heapobject.Ref[socket]) { *s = append(*s, singleton.socket) })
	sockets.Read(func(s *[]heapobject.Ref[socket]) {
		if len(*s) != 1 {
			t.Error("the change was lost")
		}
	})
	testutil.WantPanic(t, func() { sockets.Get() }, metadata.ErrLayout)
}

// The race detector, or the map itself, notices if Get reads the map.
func TestGetLeavesASharedMapAlone(t *testing.T) {
	shared := map[string]any{"n": 0}
	typed, dynamic := property.MakeStored(shared), property.MakeStored[any](shared)
	testutil.Together(func() {
		for i := range 2000 {
			shared["n"] = i
		}
	}, func() {
		for range 2000 {
			if typed.Get() == nil || dynamic.Get() == nil {
				t.Error("the map was lost")
			}
		}
	})
}

func TestModifyRefusesWhatItWouldLose(t *testing.T) {
	r := heapobject.New(1)
	defer r.Release()
	hide := func(list *[]any) { *list = append(*list, r) }
	var (
		stored     property.Stored[[]any]
		observed   property.Observed[int, []any]
		array      = cow.Of([]any{})
		dictionary cow.Dictionary[int, []any]
	)
	defer array.Release()
	defer dictionary.Release()
	testutil.WantPanic(t, func() { stored.Modify(hide) }, metadata.ErrLayout)
	testutil.WantPanic(t, func() { observed.Modify(0, hide) }, metadata.ErrLayout)
	testutil.WantPanic(t, func() { array.Modify(0, hide) }, metadata.ErrLayout)
	testutil.WantPanic(t, func() { dictionary.ModifyDefault(0, nil, hide) }, metadata.ErrLayout)
	property.Static(func() []any { return nil }).Modify(hide)

	cyclic := map[string]any{}
	cyclic["self"] = cyclic
	new(property.Stored[any]).Modify(func(v *any) { *v = cyclic })
	new(property.MakeStored(make([]any, 1000))).Modify(hide) // too long to walk at every change
}

func TestJSON(t *testing.T) {
	type node struct {
		Name  property.Stored[string]
		Level property.Observed[int, int]
		Next  property.Stored[*node]
	}
	const text = `{"Name":"a","Level":2,"Next":null}`
	var n node
	if err := json.Unmarshal([]byte(text), &n); err != nil || json.Unmarshal([]byte(`{"Name":1}`), &n) == nil {
		t.Fatal("Unmarshal:", err)
	}
	if got, err := json.Marshal(n); string(got) != text {
		t.Errorf("Marshal = %s, %v", got, err)
	}
	n.Next.Set(&n)
	for _, v := range []any{n, property.Lazy[int, int]{}, property.Stored[heapobject.Ref[int]]{}} {
		if got, err := json.Marshal(v); err == nil {
			t.Errorf("Marshal of a %T = %s", v, got)
		}
	}
}
