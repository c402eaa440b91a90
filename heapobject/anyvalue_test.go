package heapobject_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/metadata"
)

type (
	vessel  struct{ deinits *int }
	ferry   struct{ vessel }
	sailor  interface{ sail() }
	mooring struct{ heapobject.Ref[ferry] } // a value, although it has a handle's methods
)

func (v *vessel) Deinit(heapobject.Ref[vessel]) { *v.deinits++ }
func (*ferry) sail()                            {}

func casts[T any](a heapobject.AnyValue) bool {
	_, ok := heapobject.Cast[T](a)
	return ok
}

func TestCastsFromAnyValue(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		deinits := 0
		boat := heapobject.New(ferry{vessel{&deinits}})
		for _, c := range []struct {
			value heapobject.AnyValue
			want  string // vessel, ferry, Any[sailor], sailor, mooring, int, Stringer
		}{
			{heapobject.ToAnyValue(boat.Retain()), "true true true true false false false"},
			{heapobject.ToAnyValue(heapobject.ToAnyValue(heapobject.ToAny[any](boat.Retain()))), "true true true true false false false"},
			{heapobject.ToAnyValue(heapobject.New(vessel{new(int)})), "true false false false false false false"},
			{heapobject.ToAnyValue(mooring{boat.Retain()}), "false false false false true false true"},
			{heapobject.ToAnyValue(heapobject.Ref[ferry]{}), "false false false false false false false"},
			{heapobject.ToAnyValue(7), "false false false false false true false"},
			{heapobject.AnyValue{}, "false false false false false false false"},
		} {
			a := c.value.Retain()
			c.value.Release()
			if got := fmt.Sprint(casts[heapobject.Ref[vessel]](a), casts[heapobject.Ref[ferry]](a), casts[heapobject.Any[sailor]](a),
				casts[sailor](a), casts[mooring](a), casts[int](a), casts[fmt.Stringer](a)); got != c.want {
				t.Errorf("casts of %v: %s, want %s", a, got, c.want)
			}
			testutil.WantPanic(t, func() { heapobject.MustCast[string](a) }, heapobject.ErrCast, "Could not cast value of type", "to 'string'")
			if a.Release(); !a.IsNil() || deinits != 0 {
				t.Errorf("after Release: %v, and %d deinits", a, deinits)
			}
		}
		if boat.Release(); deinits != 1 {
			t.Errorf("%d deinits", deinits)
		}
	})
}

func TestFailedCastNamesTheObjectsOwnClass(t *testing.T) {
	a := heapobject.ToAnyValue(heapobject.Upcast[vessel](heapobject.New(ferry{vessel{new(int)}})))
	defer a.Release()
	testutil.WantPanic(t, func() { heapobject.MustCast[string](a) }, heapobject.ErrCast, "value of type 'heapobject_test.ferry' (0x")
}

func TestAnyValueRefusesWhatItWouldLose(t *testing.T) {
	testutil.WantPanic(t, func() { heapobject.ToAnyValue(&mooring{}) }, metadata.ErrLayout) //arc:ignore
	testutil.WantPanic(t, func() { heapobject.ToAnyValue(vessel{}) }, metadata.ErrDeinit)   //arc:ignore
}

func TestAnyValueAsJSON(t *testing.T) {
	a := heapobject.ToAnyValue(heapobject.New(1))
	defer a.Release()
	if _, err := json.Marshal(a); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("Marshal of a handle: %v", err)
	}
	if err := json.Unmarshal([]byte(`{"a":[1]}`), &a); err != nil {
		t.Fatal(err)
	}
	if text, err := json.Marshal(a); string(text) != `{"a":[1]}` {
		t.Errorf("Marshal = %s, %v", text, err)
	}
}

func ExampleCast() {
	value := heapobject.ToAnyValue(heapobject.New("an object")) // let value: Any = …
	defer value.Release()
	if object, ok := heapobject.Cast[heapobject.Ref[string]](value); ok { // borrowed
		fmt.Println(*object.Get())
	}
	// Output: an object
}
