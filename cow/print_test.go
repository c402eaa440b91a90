package cow_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/inspect"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

// A folder's files lead back to it, by a method that fmt calls and a field that json follows.
type (
	folder struct{ Files cow.Array[file] }
	file   struct{ Parent *folder }
)

func (f file) String() string { return "in " + f.Parent.Files.String() }

func TestPrinting(t *testing.T) {
	want := func(v interface {
		fmt.Stringer
		slog.LogValuer
	}, text string) {
		t.Helper()
		if got := v.String(); got != text || v.LogValue().String() != text {
			t.Errorf("printed %q, want %q", got, text)
		}
	}
	a, d, objects := cow.Of(1, 2), dictionaryOf("bb", "a"), cow.Of(newItem(1, new(int)))
	defer objects.Release()
	want(cow.Array[int]{}, "[]")
	want(cow.Dictionary[int, int]{}, "map[]")
	want(a, "[1 2]")
	want(d, "map[a:1 bb:2]")
	want(objects, "[cow_test.item(live, strong=1)]")
	a.Modify(0, func(*int) { want(a, "[being modified]") })
	d.Modify("a", func(*int) { want(d, "[being modified]") })
	staleArray, staleDictionary := a, d
	a.Release()
	d.Release()
	want(staleArray, "Array[int](dead)")                  //arc:ignore
	want(staleDictionary, "Dictionary[string,int](dead)") //arc:ignore
}

func TestPrintingEnds(t *testing.T) {
	var f folder
	defer f.Files.Release()
	f.Files.Append(file{&f})
	if got := f.Files.String(); got != "[in [...]]" {
		t.Errorf("printed %q", got)
	}
	if _, err := json.Marshal(f); err == nil || !strings.Contains(err.Error(), "leads back to itself") {
		t.Errorf("Marshal: %v", err)
	}
	type tree struct{ Children cow.Array[tree] }
	var deep tree
	defer deep.Children.Release()
	for range 2000 {
		deep = tree{cow.Of(deep)}
	}
	if got := fmt.Sprint(deep); !strings.Contains(got, "[...]") {
		t.Errorf("printed %d bytes", len(got))
	}
}

func TestJSON(t *testing.T) {
	testutil.Both(t, inspect.Check, func(t *testing.T) {
		var v struct {
			Rows  cow.Dictionary[string, cow.Array[int]]
			Empty cow.Array[string]
		}
		defer heapobject.Destroy(&v)
		if err := json.Unmarshal([]byte(`{"Rows":{"b":[9],"b":[3],"a":[1,2]},"Empty":null}`), &v); err != nil {
			t.Fatal(err)
		}
		for _, bad := range []string{`{"Rows":{"a":[1],"b":["x"]}}`, `{"Rows":[]}`, `{"Empty":["a",1]}`} {
			if json.Unmarshal([]byte(bad), &v) == nil {
				t.Errorf("decoded %s", bad)
			}
		}
		if text, err := json.Marshal(v); string(text) != `{"Rows":{"a":[1,2],"b":[3]},"Empty":[]}` {
			t.Errorf("Marshal = %s, %v", text, err)
		}

		objects := cow.Of(newItem(1, new(int)))
		defer objects.Release()
		if _, err := json.Marshal(objects); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("Marshal of handles: %v", err)
		}
		for _, d := range []any{cow.Dictionary[ref, int]{}, cow.Dictionary[any, int]{}, cow.Dictionary[float64, int]{}} {
			if text, err := json.Marshal(d); err == nil {
				t.Errorf("Marshal of a %T = %s", d, text)
			}
		}
	})
}

func TestDeepEqualTellsContentsApart(t *testing.T) {
	a, b, c, d := cow.Of(1), cow.Of(2), dictionaryOf("a"), dictionaryOf("b")
	defer a.Release()
	defer b.Release()
	defer c.Release()
	defer d.Release()
	if reflect.DeepEqual(a, b) || reflect.DeepEqual(c, d) {
		t.Error("different contents are equal")
	}
}
