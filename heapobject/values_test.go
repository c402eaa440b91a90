package heapobject_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/weak"
)

type document struct {
	_    heapobject.Recycled
	Self heapobject.Ref[document]
}

// everyKind returns one handle of each kind to the object of r. They are all borrowed.
func everyKind(t *testing.T, r heapobject.Ref[document]) []any {
	w, a, u, strong := weak.Make(r), weak.MakeAny[any](r), weak.MakeUnowned(r), heapobject.ToAny[any](r.Retain())
	kinds := []any{r, strong, w, a, u, heapobject.Unmanaged[document]{}}
	if !r.IsNil() {
		kinds[5] = heapobject.PassUnretained(r)
	}
	strong.Release()
	t.Cleanup(func() { w.Release(); a.Release(); u.Release() })
	return kinds
}

func TestHandlesPrint(t *testing.T) {
	r := heapobject.New(document{})
	r.Get().Self = r.Retain()
	kinds := everyKind(t, r)
	want := func(kinds []any, states ...string) {
		t.Helper()
		for i, h := range kinds {
			var logged bytes.Buffer
			slog.New(slog.NewJSONHandler(&logged, nil)).Info("", "handle", h)
			text := fmt.Sprint(h)
			if !strings.HasSuffix(text, states[min(i, len(states)-1)]) || !strings.Contains(logged.String(), text) {
				t.Errorf("a %T prints as %s, and is logged as %s", h, text, &logged)
			}
			if all := fmt.Sprintf("%#v %d %x %+v %q", h, h, h, h, h); strings.Contains(all, "PANIC") {
				t.Error(all)
			}
		}
	}
	if got := fmt.Sprint(kinds[:3]); got != "[heapobject_test.document(live, strong=2) heapobject_test.document(live, strong=2) weak heapobject_test.document(live, strong=2)]" {
		t.Error(got)
	}
	want(kinds, "(live, strong=2)")
	want([]any{r.ID(), new(heapobject.Atomic[document])}, r.ID().String(), "atomic heapobject_test.document(nil)")
	r.Get().Self.Release()
	r.Release()
	want(kinds, "(deinited)", "(deinited)", "(deiniting)", "(deiniting)", "(deinited)")
	want(everyKind(t, r), "(nil)")
}

func TestHandlesRefuseJSON(t *testing.T) {
	r := heapobject.New(document{})
	defer r.Release()
	for _, h := range append(everyKind(t, r), new(heapobject.Atomic[document])) {
		_, err := json.Marshal(h)
		if back := json.Unmarshal([]byte("{}"), reflect.New(reflect.TypeOf(h)).Interface()); !errors.Is(err, errors.ErrUnsupported) || back == nil {
			t.Errorf("a %T gave %v and %v", h, err, back)
		}
	}
}

func TestTwoObjectsAreNeverDeeplyEqual(t *testing.T) {
	a, b := heapobject.New(document{}), heapobject.New(document{})
	defer a.Release()
	defer b.Release()
	if reflect.DeepEqual(a, b) || reflect.DeepEqual(a.ID(), b.ID()) {
		t.Error("two new objects are deeply equal")
	}
	others := everyKind(t, b)
	for i, h := range everyKind(t, a) {
		if reflect.DeepEqual(h, others[i]) || !reflect.DeepEqual(h, h) {
			t.Errorf("wrong for a %T", h)
		}
	}
}

func TestIDIsNeverAnotherObjects(t *testing.T) {
	testutil.Steady(t)
	seen := map[heapobject.ID]bool{{}: true}
	for range 100 {
		r := heapobject.New(document{})
		id, other := r.ID(), heapobject.ToAny[any](r.Retain())
		if seen[id] || other.ID() != id || heapobject.PassUnretained(r).ID() != id {
			t.Fatalf("%v was seen before, or differs between handles", id)
		}
		seen[id] = true
		other.Release()
		if r.Release(); r.ID() != (heapobject.ID{}) {
			t.Fatal("nil has an ID")
		}
	}
}

func TestNilTests(t *testing.T) {
	r := heapobject.New(document{})
	kinds := everyKind(t, r)
	for _, want := range [][]bool{{false, false, false}, {true, true, false}} {
		for i, h := range kinds[2:5] {
			if h.(interface{ IsNil() bool }).IsNil() != want[i] {
				t.Errorf("%v: IsNil is not %v", h, want[i])
			}
		}
		r.Release()
	}
}
