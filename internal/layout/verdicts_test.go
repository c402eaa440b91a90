package layout_test

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/internal/testutil/verdicts"
	"github.com/swiftrt/swiftrt/metadata"
)

func TestVerdicts(t *testing.T) {
	refusals := map[verdicts.Verdict]error{
		verdicts.BadLayout: metadata.ErrLayout, verdicts.BadLayoutLate: metadata.ErrLayout,
		verdicts.BadDeinit: metadata.ErrDeinit, verdicts.BadDeinitLate: metadata.ErrDeinit,
	}
	for _, row := range verdicts.Table {
		code := reflect.ValueOf(row.Use).Pointer()
		_, line := runtime.FuncForPC(code).FileLine(code)
		for range 2 { // the second time, the answer comes from a cache
			closed := 0
			err := testutil.Recover(func() { row.Use(&verdicts.File{Closed: &closed}) })
			if !errors.Is(err, refusals[row.Verdict]) || (closed == 1) != (row.Verdict == verdicts.Runs) || closed > 1 {
				t.Errorf("verdicts.go:%d: Deinit ran %d times, and the refusal is %v", line, closed, err)
			}
		}
	}
}

// A nest is a value with one resource somewhere inside.
type nest struct {
	value reflect.Value
	// skippable is set if a pointer or an interface stands above the resource, with no
	// struct between. An untagged field would not follow it.
	skippable bool
}

// wrap puts n in a random container. It adds no field that would hide the resource.
func (n nest) wrap(t *rapid.T) nest {
	inner := n.value.Type()
	var v reflect.Value
	switch rapid.SampledFrom([]string{"struct", "owned", "array", "slice", "map", "pointer", "interface"}).Draw(t, "container") {
	case "struct":
		if !n.skippable {
			return nest{value: inStruct(n.value, "")}
		}
		fallthrough
	case "owned":
		return nest{value: inStruct(n.value, `arc:"owned"`)}
	case "array":
		v = reflect.New(reflect.ArrayOf(2, inner)).Elem()
		v.Index(1).Set(n.value)
	case "slice":
		v = reflect.MakeSlice(reflect.SliceOf(inner), 2, 3)
		v.Index(1).Set(n.value)
	case "map":
		v = reflect.MakeMap(reflect.MapOf(reflect.TypeFor[string](), inner))
		v.SetMapIndex(reflect.ValueOf("key"), n.value)
	case "pointer":
		v, n.skippable = reflect.New(inner), true
		v.Elem().Set(n.value)
	case "interface":
		v, n.skippable = reflect.New(reflect.TypeFor[any]()).Elem(), true
		v.Set(n.value)
	}
	return nest{v, n.skippable}
}

func inStruct(v reflect.Value, tag reflect.StructTag) reflect.Value {
	s := reflect.New(reflect.StructOf([]reflect.StructField{
		{Name: "Before", Type: reflect.TypeFor[string]()}, {Name: "Value", Type: v.Type(), Tag: tag},
	})).Elem()
	s.Field(1).Set(v)
	return s
}

func TestRandomTypesRunOnceOrAreRefused(t *testing.T) {
	testutil.SeedRapid(t)
	outcomes := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			closed := 0
			file := verdicts.File{Closed: &closed}
			n, isHandle := nest{value: reflect.ValueOf(file)}, rapid.IntRange(0, 4).Draw(t, "resource") < 4
			if isHandle {
				n.value = reflect.ValueOf(file.Ref()) //arc:ignore the nest takes the count
			}
			for range rapid.IntRange(0, 6).Draw(t, "depth") {
				n = n.wrap(t)
			}
			err := testutil.Recover(func() {
				original := heapobject.New(n.value.Interface())
				defer original.Release()
				duplicate := heapobject.New(heapobject.Copy(*original.Get()))
				defer duplicate.Release()
				if original.Release(); closed != 0 {
					panic("the copy does not own the resource")
				}
			})
			refused := errors.Is(err, metadata.ErrLayout) || errors.Is(err, metadata.ErrDeinit)
			if closed > 1 || !refused && (err != nil || closed != 1) {
				t.Fatalf("%v: Deinit ran %d times, and the refusal is %v", n.value.Type(), closed, err)
			}
			outcomes[fmt.Sprint("refused=", refused)]++
		}
	})
	if outcomes["refused=true"] < 100 || outcomes["refused=false"] < 100 {
		t.Errorf("the types are too much alike: %v", outcomes)
	}
}

func TestMalformedTagIsRefused(t *testing.T) {
	value := inStruct(reflect.ValueOf(new(verdicts.Ref)), "arc:owned").Interface()
	testutil.WantPanic(t, func() { heapobject.Destroy(&value) }, metadata.ErrLayout, "has the tag arc:owned")
}
