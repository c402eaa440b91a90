package heapobject_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"testing"

	"github.com/swiftrt/swiftrt/alloc"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/weak"
)

type (
	animal struct{ log *testutil.Log }
	dog    struct{ animal }
	puppy  struct {
		dog
		name string
	}
	cat struct{ animal }
)

func (*animal) String() string  { return "animal" }
func (p *puppy) String() string { return p.name }
func (p *puppy) Deinit()        { p.log.Add("puppy") }

func (a *animal) Deinit(self heapobject.Ref[animal]) {
	a.log.Add("animal sees " + heapobject.Dynamic[fmt.Stringer](self).String())
}

func TestCasts(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var log testutil.Log
		pet := heapobject.Upcast[animal](heapobject.New(puppy{dog{animal{&log}}, "Rex"}))
		if !heapobject.Is[dog](pet) || heapobject.Is[cat](pet) || heapobject.ClassOf(pet) != metadata.Of[puppy]() {
			t.Error("wrong class")
		}
		if _, ok := heapobject.As[cat](pet); ok || heapobject.Is[dog](heapobject.Ref[animal]{}) {
			t.Error("cast to the wrong class")
		}
		testutil.WantPanic(t, func() { heapobject.MustAs[cat](pet) }, heapobject.ErrCast,
			"Could not cast value of type 'heapobject_test.puppy' (0x", "to 'heapobject_test.cat' (0x")
		testutil.WantPanic(t, func() { heapobject.MustAs[cat](heapobject.Ref[animal]{}) }, heapobject.ErrNil)
		testutil.WantPanic(t, func() { heapobject.Upcast[dog](pet.Retain()) }, heapobject.ErrCast)
		testutil.WantPanic(t, func() { heapobject.ToAny[io.Reader](pet.Retain()) }, heapobject.ErrCast, "does not implement io.Reader")
		testutil.WantPanic(t, func() { weak.MakeAny[io.Reader](pet) }, heapobject.ErrCast)
		testutil.WantPanic(t, func() { heapobject.FromOpaque[cat](heapobject.PassUnretained(pet).ToOpaque()) }, heapobject.ErrCast)

		named, _ := heapobject.AsAny[fmt.Stringer](pet)
		delegate := weak.MakeAny[fmt.Stringer](named)
		defer delegate.Release()
		back := heapobject.MustAs[puppy](named)
		if strong(pet) != 3 || back.Get().name != "Rex" {
			t.Errorf("counts: %v", heapobject.Snapshot(pet))
		}
		address := heapobject.PassUnretained(pet).ToOpaque()
		back.Release()
		pet.Release()
		delegate.With(func(s fmt.Stringer) { log.Add(s.String()) })
		named.Assign(heapobject.Any[fmt.Stringer]{})
		delegate.With(func(s fmt.Stringer) { log.Add(s.String()) })
		log.Want(t, "Rex", "puppy", "animal sees Rex")
		testutil.WantPanic(t, func() { heapobject.FromOpaque[animal](address).TakeUnretainedValue() }, heapobject.ErrStale)
	})
}

func TestClassesAtRunTime(t *testing.T) {
	type onlyASuperclass struct {
		animal
		text string
	}
	type leaf struct{ onlyASuperclass }
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var log testutil.Log
		define := func(name string, super *metadata.Class, methods map[string]any) *metadata.Class {
			return heapobject.Define(heapobject.Definition[animal]{
				Name: name, Superclass: super, Methods: methods,
				Deinit: func(heapobject.Ref[animal]) error { log.Add(name); return nil },
			})
		}
		bird := define("Bird", metadata.Of[leaf]().Superclass(), map[string]any{"fly": 1, "sing": 2})
		owl, hen := define("Owl", bird, map[string]any{"sing": 3}), define("Hen", bird, nil)
		for range 2 {
			r, err := heapobject.InitClass(owl, func(self heapobject.Ref[animal]) error {
				exact := heapobject.MustAs[onlyASuperclass](self)
				defer exact.Release()
				log.Add("text=" + exact.Get().text)
				*exact.Get() = onlyASuperclass{animal{&log}, "hoot"}
				return nil
			})
			if class := heapobject.ClassOf(r); err != nil || class != owl || !class.IsKindOf(bird) || class.IsKindOf(hen) {
				t.Errorf("made a %v: %v", class, err)
			}
			r.Release()
			log.Want(t, "text=", "Owl", "Bird", "animal sees animal")
		}
		fly, _ := owl.Method("fly")
		sing, _ := owl.Method("sing")
		if _, swims := owl.Method("swim"); fly != 1 || sing != 3 || swims {
			t.Errorf("methods: %v %v %v", fly, sing, swims)
		}
		testutil.WantPanic(t, func() { heapobject.AllocObject[cat](owl) }, heapobject.ErrCast, "Owl")
		testutil.WantPanic(t, func() { define("Rock", metadata.Of[int](), nil) }, heapobject.ErrCast)
	})
}

func TestBuffer(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var log testutil.Log
		fields, err := heapobject.MakeBuffer[probeRef](logged(&log, "header"), 3)
		if err != nil {
			t.Fatal(err)
		}
		fields.Elements[0], fields.Elements[2] = logged(&log, "0"), logged(&log, "2")
		buffer := heapobject.New(fields)
		buffer.Release()
		log.Want(t, "header", "0", "2")

		sizes := map[int]error{-1: alloc.ErrSize, math.MaxInt: alloc.ErrSize}
		if math.MaxInt > math.MaxInt32 {
			sizes[math.MaxInt>>8] = alloc.ErrOutOfMemory
		}
		for n, want := range sizes {
			if _, err := heapobject.MakeBuffer[int64](logged(&log, "header"), n); !errors.Is(err, want) {
				t.Errorf("%d elements: %v", n, err)
			}
			log.Want(t, "header")
		}
	})
}

func TestBytes(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		for _, n := range []int{0, 100, 100, 1 << 20} {
			r, err := heapobject.NewBytes(n)
			if err != nil || len(r.Get().Data()) != n || slices.ContainsFunc(r.Get().Data(), func(b byte) bool { return b != 0 }) {
				t.Fatalf("%d bytes are not zero: %v", n, err)
			}
			copy(r.Get().Data(), "dirty")
			r.Release()
		}
		if _, err := heapobject.NewBytes(-1); !errors.Is(err, alloc.ErrSize) {
			t.Error(err)
		}

		whole := heapobject.WrapBytes([]byte("0123456789"), func(data []byte) error { return errors.New(string(data)) })
		part := heapobject.View(whole, 2, 8)
		inner := heapobject.View(part, 1, 3)
		for _, bounds := range [][2]int{{-1, 1}, {3, 2}, {0, 7}} {
			testutil.WantPanic(t, func() { heapobject.View(part, bounds[0], bounds[1]) }, heapobject.ErrRange)
		}
		if err := errors.Join(whole.Close(), part.Close()); err != nil {
			t.Errorf("released under a view: %v", err)
		}
		if data := inner.Get().Data(); string(data) != "34" || cap(data) != 2 {
			t.Errorf("view = %q", data)
		}
		if err := inner.Close(); fmt.Sprint(err) != "deinit of heapobject.Bytes: 0123456789" {
			t.Errorf("the last view gave %v", err)
		}
	})
}
