package weak_test

import (
	"fmt"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/weak"
)

type Window struct{ Title string }

func (w *Window) Deinit()        { fmt.Println("close", w.Title) }
func (w *Window) String() string { return w.Title }

func ExampleRef_Load() {
	window := heapobject.New(Window{"main"})
	focused := weak.Make(window)
	defer focused.Release()
	if strong, ok := focused.Load(); ok {
		window.Release()
		fmt.Println("still have", strong.Get().Title)
		strong.Release() // Deinit runs here
	}
	fmt.Println(focused.IsNil())
	// Output:
	// still have main
	// close main
	// true
}

func ExampleRef_With() {
	window := heapobject.New(Window{"main"})
	focused := weak.Make(window)
	defer focused.Release()
	draw := func(w *Window) { fmt.Println("draw", w.Title) }
	focused.With(draw)
	window.Release() // Deinit runs here
	fmt.Println(focused.With(draw))
	// Output:
	// draw main
	// close main
	// false
}

func ExampleRef_Store() {
	window := heapobject.New(Window{"main"})
	defer window.Release()
	var focused weak.Ref[Window]
	defer focused.Release()
	focused.Store(window)
	fmt.Println(focused)
	// Output:
	// weak weak_test.Window(live, strong=1)
	// close main
}

func ExampleMakeAny() {
	window := heapobject.New(Window{"main"})
	defer window.Release()
	delegate := weak.MakeAny[fmt.Stringer](window)
	defer delegate.Release()
	delegate.With(func(d fmt.Stringer) { fmt.Println("delegate is", d.String()) })
	// Output:
	// delegate is main
	// close main
}

func ExampleRef_Borrow() {
	window := heapobject.New(Window{"main"})
	defer window.Release()
	focused := weak.Make(window)
	defer focused.Release()
	focused.Borrow(func(w heapobject.Ref[Window]) { fmt.Println(w) })
	// Output:
	// weak_test.Window(live, strong=2)
	// close main
}
