package heapobject_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/metadata"
)

type slot[T any] struct {
	Value T `arc:"owned"`
}

//arc:consumes v
func makeAndRelease[T any](v T) {
	r := heapobject.New(v)
	r.Release()
}

func TestTeardownChangesOnlyHandles(t *testing.T) {
	type named struct {
		name string
		own  probeRef
	}
	var log testutil.Log
	config, errs := map[string]any{"port": 80}, []error{errors.ErrUnsupported}
	config["self"] = config
	mixed := map[float64]any{1: "plain", 2: named{"two", logged(&log, "two")}, math.NaN(): nil}
	pointer := &named{"three", logged(&log, "three")}
	r := heapobject.New(slot[[]any]{[]any{config, errs, mixed, pointer}})
	values := r.Get()
	r.Release()
	log.Want(t, "two", "three")
	if len(config) != 2 || errs[0] == nil || len(mixed) != 3 || mixed[1] != "plain" || pointer.name != "three" || values.Value[3] != pointer {
		t.Errorf("plain data changed: %v, %v, %v", errs, mixed, pointer)
	}
	if two := mixed[2].(named); two.name != "two" || !two.own.IsNil() || !pointer.own.IsNil() {
		t.Error("a handle is left in its container")
	}
}

func TestCopySharesPlainDataInAnInterface(t *testing.T) {
	config := map[string]any{}
	config["self"] = config
	heapobject.Copy(slot[any]{config}).Value.(map[string]any)["owned"] = 1 //arc:ignore there is no handle in it
	heapobject.Copy[any](config).(map[string]any)["whole"] = 1
	if len(config) != 3 {
		t.Error("a copy has a map of its own")
	}
}

func TestCopyOfAnInterfaceOwnsItsHandles(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var log testutil.Log
		r := logged(&log, "file")
		makeAndRelease(slot[map[int]any]{map[int]any{1: heapobject.Copy[any](r)}})
		log.Want(t)
		r.Release()
		log.Want(t, "file")
	})
}

func TestDeinitThatChangesItsOwnersContainer(t *testing.T) {
	type parent struct {
		list   []probeRef       `arc:"owned"`
		byName map[int]probeRef `arc:"owned"`
		fixed  [4]probeRef
	}
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		r, deinits := heapobject.New(parent{byName: map[int]probeRef{}}), 0
		p := r.Get()
		child := func(change func()) probeRef {
			return newProbe(func(probeRef) error { deinits++; change(); return nil })
		}
		for i := range p.fixed {
			p.list = append(p.list, child(func() { p.list = slices.DeleteFunc(p.list, probeRef.IsNil) }))
			p.byName[i] = child(func() { clear(p.byName) })
			p.fixed[i] = child(func() { _ = slices.DeleteFunc(p.fixed[:], probeRef.IsNil) })
		}
		if r.Release(); deinits != 12 {
			t.Errorf("%d of 12 deinits ran", deinits)
		}
	})
}

type (
	// badLayout and badDeinit are refused, but the handle in each can be found.
	badLayout struct {
		own  probeRef
		List []probeRef
	}
	badDeinit struct{ own probeRef }
)

func (*badDeinit) Deinit(int) {} //arc:ignore it is to be refused

func TestPanickingCallReleasesWhatItWasToConsume(t *testing.T) {
	inModify := func(use func(a *cow.Array[probeRef])) {
		a := cow.Of(probeRef{})
		defer a.Release()
		a.Modify(0, func(*probeRef) { use(&a) })
	}
	stale := newProbe(nil)
	dead := stale
	dead.Release()
	for name, c := range map[string]struct {
		kind error
		call func(r probeRef)
	}{
		"New":            {metadata.ErrLayout, func(r probeRef) { heapobject.New(badLayout{own: r}) }},                     //arc:ignore it is refused
		"New, by Deinit": {metadata.ErrDeinit, func(r probeRef) { heapobject.New(badDeinit{r}) }},                          //arc:ignore it is refused
		"New, by value":  {metadata.ErrLayout, func(r probeRef) { heapobject.New[any](badLayout{own: r}) }},                //arc:ignore it is refused
		"NewImmortal":    {metadata.ErrLayout, func(r probeRef) { heapobject.NewImmortal(badLayout{own: r}) }},             //arc:ignore it is refused
		"AllocBox":       {metadata.ErrLayout, func(r probeRef) { heapobject.AllocBox(badLayout{own: r}) }},                //arc:ignore it is refused
		"Assign":         {metadata.ErrLayout, func(r probeRef) { heapobject.Assign(new(badLayout), badLayout{own: r}) }},  //arc:ignore it is refused
		"cow.Of":         {metadata.ErrLayout, func(r probeRef) { cow.Of[any](1, badLayout{}, r) }},                        //arc:ignore it is refused
		"refused Append": {metadata.ErrLayout, func(r probeRef) { new(cow.Array[badLayout]).Append(badLayout{own: r}) }},   //arc:ignore it is refused
		"Upcast":         {heapobject.ErrCast, func(r probeRef) { heapobject.Upcast[int](r) }},                             //arc:ignore it traps
		"ToAny":          {heapobject.ErrCast, func(r probeRef) { heapobject.ToAny[error](r) }},                            //arc:ignore it traps
		"Append":         {cow.ErrOverlap, func(r probeRef) { inModify(func(a *cow.Array[probeRef]) { a.Append(r) }) }},    //arc:ignore it traps
		"Insert":         {cow.ErrOverlap, func(r probeRef) { inModify(func(a *cow.Array[probeRef]) { a.Insert(0, r) }) }}, //arc:ignore it traps
		"Set":            {cow.ErrOverlap, func(r probeRef) { inModify(func(a *cow.Array[probeRef]) { a.Set(0, r) }) }},    //arc:ignore it traps
		"failed copy":    {heapobject.ErrStale, func(r probeRef) { a := cow.Of(stale); b := a.Retain(); b.Append(r) }},     //arc:ignore it traps
	} {
		t.Run(name, func(t *testing.T) {
			var log testutil.Log
			testutil.WantPanic(t, func() { c.call(logged(&log, "consumed")) }, c.kind) //arc:ignore the call consumes it
			log.Want(t, "consumed")
		})
	}
}

type (
	rootLevel   struct{ a probeRef }
	middleLevel struct {
		rootLevel
		c probeRef
	}
	leafLevel struct {
		middleLevel
		d probeRef
	}
)

// The orders are those of Swift 6.0.3.
func TestFailedInitReleasesTheFailingClassFirst(t *testing.T) {
	for steps, want := range [][]string{1: {"d"}, {"c", "d"}, {"d", "c"}, {"a", "d", "c"}} {
		var log testutil.Log
		r, _ := heapobject.Init(func(self heapobject.Ref[leafLevel]) error {
			for _, step := range []func(){
				func() { self.Get().d = logged(&log, "d") },
				func() { heapobject.Super[middleLevel](self).Get().c = logged(&log, "c") },
				func() { heapobject.Super[rootLevel](self) },
				func() { self.Get().a = logged(&log, "a") },
			}[:steps] {
				step()
			}
			return errors.ErrUnsupported
		})
		r.Release()
		log.Want(t, want...)
	}
}
