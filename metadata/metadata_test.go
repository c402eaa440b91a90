package metadata_test

import (
	"fmt"
	"io"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/swiftrt/swiftrt/cow"
	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/testutil"
	"github.com/swiftrt/swiftrt/metadata"
	"github.com/swiftrt/swiftrt/property"
	"github.com/swiftrt/swiftrt/weak"
)

type (
	ref          = heapobject.Ref[int]
	crate[T any] struct{ Content T }
)

type (
	Base              struct{ N int }
	plainBase         struct{}
	wrongParam        struct{}
	wrongResult       struct{}
	wrongSelf         struct{}
	shadowing         struct{ Base }
	inheriting        struct{ Base }
	onValue           struct{ Base }
	variadic          struct{}
	generic[T any]    struct{ Base }
	genericSub[T any] struct{ generic[T] }
)

func (*Base) Deinit(heapobject.Ref[Base])             {}
func (*plainBase) Deinit()                            {}
func (*wrongParam) Deinit(int)                        {}
func (*wrongResult) Deinit() bool                     { return false }
func (*wrongSelf) Deinit(heapobject.Ref[Base])        {}
func (*shadowing) Deinit(heapobject.Ref[Base])        {}
func (onValue) Deinit() error                         { return nil }
func (*variadic) Deinit(...int)                       {}
func (*generic[T]) Deinit(heapobject.Ref[generic[T]]) {}

type shadowingGeneric[T any] struct{ Base }

func (*shadowingGeneric[T]) Deinit(heapobject.Ref[Base]) {}

type untaggedTree struct {
	Children []untaggedTree
	Value    ref
}

func of[T any]() { metadata.Of[T]() }

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		use  func()
		kind error
		text []string
	}{
		{of[struct{ Items []ref }], metadata.ErrLayout, []string{".Items is a slice", `arc:"owned"`, `arc:"-"`, "cow.Array"}},
		{of[crate[map[string]weak.Ref[int]]], metadata.ErrLayout, []string{"crate[map[string]weak.Ref[int]].Content is a map"}},
		{of[[]ref], metadata.ErrLayout, []string{"[]heapobject.Ref[int]"}},
		{of[[2]crate[[][]ref]], metadata.ErrLayout, []string{"[].Content"}},
		{of[untaggedTree], metadata.ErrLayout, []string{"untaggedTree.Children"}},
		{of[struct {
			R ref `arc:"own"`
		}], metadata.ErrLayout, []string{`arc:"own"`}},
		{of[struct {
			C chan ref `arc:"owned"`
		}], metadata.ErrLayout, []string{"channel"}},
		{func() { cow.Of([]ref{}) }, metadata.ErrLayout, []string{"slice"}},

		{of[wrongParam], metadata.ErrDeinit, []string{"metadata_test.wrongParam", "Write Deinit()"}},
		{of[wrongResult], metadata.ErrDeinit, []string{"bool"}},
		{of[wrongSelf], metadata.ErrDeinit, []string{"Ref[metadata_test.wrongSelf]"}},
		{of[shadowing], metadata.ErrDeinit, []string{"Ref[metadata_test.shadowing]"}},
		{of[shadowingGeneric[int]], metadata.ErrDeinit, []string{"Ref[metadata_test.shadowingGeneric[int]]"}},
		{of[*plainBase], metadata.ErrDeinit, []string{"pointer"}},
		{of[*crate[ref]], metadata.ErrLayout, []string{"pointer"}},
		{of[variadic], metadata.ErrDeinit, []string{"...int"}},
		{of[struct{ wrongParam }], metadata.ErrDeinit, []string{"wrongParam"}},
		{of[struct{ plainBase }], metadata.ErrDeinit, []string{"twice"}},
		{of[struct {
			sync.Mutex
			Base
		}], metadata.ErrDeinit, []string{"embedded first"}},
		{of[struct{ *Base }], metadata.ErrDeinit, []string{"by value"}},
		{of[struct{ Parts [2]plainBase }], metadata.ErrDeinit, []string{".Parts", "never run"}},
		{func() { cow.Of(plainBase{}) }, metadata.ErrDeinit, []string{"never run"}},
	} {
		for range 2 { // a refusal is not cached as a success
			testutil.WantPanic(t, c.use, c.kind, c.text...)
		}
	}
}

func TestDeinitsAreFound(t *testing.T) {
	for class, want := range map[*metadata.Class]bool{
		metadata.Of[Base]():               true,
		metadata.Of[inheriting]():         true,
		metadata.Of[onValue]():            true,
		metadata.Of[genericSub[string]](): true,
		metadata.Of[crate[*plainBase]]():  false,
		metadata.Of[*int]():               false,
		metadata.Of[io.Reader]():          false,
	} {
		if class.HasDeinit() != want {
			t.Errorf("%v: HasDeinit = %v", class, !want)
		}
	}
}

type (
	node struct {
		Next   heapobject.Ref[node]
		Prev   weak.Ref[node]
		Inner  crate[weak.Unowned[node]]
		Pair   [2]ref
		None   [0]ref
		Loose  *ref
		Hidden []ref           `arc:"-"`
		List   []node          `arc:"owned"`
		ByName map[string]*ref `arc:"owned"`
		Extra  any             `arc:"owned"`
	}
	subNode struct {
		node
		Sibling property.Stored[heapobject.Ref[subNode]]
		Items   cow.Array[*subNode] // is no link, though it is a handle that names the class
	}
)

func TestFieldsInReleaseOrder(t *testing.T) {
	var got []string
	for _, f := range metadata.Of[subNode]().Fields() {
		got = append(got, f.Kind+" "+f.Path)
	}
	want := []string{"weak Prev", "unowned Inner.Content", "array Pair", "slice List", "map ByName", "interface Extra",
		"strong Next", "strong Items", "strong Sibling"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRacingBuildersShareOneRecord(t *testing.T) {
	type (
		Root struct{ Self heapobject.Ref[Root] }
		leaf struct{ Root }
	)
	var leaves, roots [8]*metadata.Class
	var racers []func()
	for i := range leaves {
		racers = append(racers, func() { leaves[i] = metadata.Of[leaf]() }, func() { roots[i] = metadata.Of[Root]() })
	}
	testutil.Together(racers...)
	for i := range leaves {
		if leaves[i] != leaves[0] || leaves[i].Superclass() != roots[i] {
			t.Fatal("two records for one type")
		}
	}
}

func ExampleOf() {
	type Desk struct{}
	type Person struct{ Desk heapobject.Ref[Desk] }
	type Teacher struct {
		Person
		Head weak.Ref[Teacher]
	}
	class := metadata.Of[Teacher]()
	fmt.Println(class.Name(), "inherits from", class.Superclass().Name())
	for _, field := range class.Fields() {
		fmt.Println(field.Kind, field.Path)
	}
	generic := metadata.Of[crate[crate[int64]]]()
	fmt.Println(generic.Name(), generic.Size(), generic.Align() <= 8)
	// Output:
	// Teacher inherits from Person
	// strong Desk
	// weak Head
	// crate[crate[int64]] 40 true
}
