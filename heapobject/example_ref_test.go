package heapobject_test

import (
	"errors"
	"fmt"

	"github.com/swiftrt/swiftrt/heapobject"
)

func ExampleRef_Retain() {
	first := heapobject.New(File{"a.log"})
	second := first.Retain()
	fmt.Println(second)
	first.Release()
	fmt.Println(second)
	second.Release() // Deinit runs here
	// Output:
	// heapobject_test.File(live, strong=2)
	// heapobject_test.File(live, strong=1)
	// close a.log
}

func ExampleRef_Release() {
	file := heapobject.New(File{"a.log"})
	defer file.Release() // does nothing, since the variable is empty by then
	file.Release()       // Deinit runs here
	fmt.Println(file.IsNil())
	// Output:
	// close a.log
	// true
}

func ExampleRef_Move() {
	open := func() heapobject.Ref[File] {
		file := heapobject.New(File{"a.log"})
		defer file.Release() // for any earlier return
		return file.Move()
	}
	file := open()
	fmt.Println("still open")
	file.Release() // Deinit runs here
	// Output:
	// still open
	// close a.log
}

func ExampleRef_Assign() {
	current := heapobject.New(File{"old.log"})
	defer current.Release()
	current.Assign(heapobject.New(File{"new.log"})) // the old file's Deinit runs here
	fmt.Println("using", current.Get().Name)
	// Output:
	// close old.log
	// using new.log
	// close new.log
}

type Journal struct{}

func (*Journal) Deinit() error { return errors.New("disk full") }

func ExampleRef_Close() {
	journal := heapobject.New(Journal{})
	fmt.Println(journal.Close())
	// Output: deinit of heapobject_test.Journal: disk full
}

func ExampleRef_ID() {
	file := heapobject.New(File{"a.log"})
	defer file.Release()
	same := file.Retain()
	defer same.Release()
	readers := map[heapobject.ID]int{file.ID(): 3}
	fmt.Println(readers[same.ID()])
	// Output:
	// 3
	// close a.log
}

func ExampleRef_IsUnique() {
	number := heapobject.New(1)
	defer number.Release()
	other := number.Retain()
	fmt.Println(number.IsUnique())
	other.Release()
	fmt.Println(number.IsUnique())
	// Output:
	// false
	// true
}

func ExampleRecycled() {
	type Particle struct {
		_    heapobject.Recycled
		X, Y float64
	}
	for frame := range 2 {
		p := heapobject.New(Particle{X: float64(frame)})
		fmt.Println(p.Get().X)
		p.Release() // no pointer from Get may be used after this
	}
	// Output:
	// 0
	// 1
}

func ExampleAllocBox() {
	count := heapobject.AllocBox(0) // a var that two closures capture
	defer count.Release()
	shared := count.Retain()
	*heapobject.ProjectBox(shared) += 5
	shared.Release()
	fmt.Println(*heapobject.ProjectBox(count))
	// Output: 5
}

func ExampleToAny() {
	printable := heapobject.ToAny[fmt.Stringer](heapobject.New(Circle{}))
	fmt.Println(printable.Get().String())
	printable.Release() // the Deinits run here
	// Output:
	// circle
	// deinit Circle
	// deinit Shape
}

func ExampleBorrowAs() {
	shape := heapobject.Upcast[Shape](heapobject.New(Circle{}))
	defer shape.Release()
	if circle, ok := heapobject.BorrowAs[Circle](shape); ok {
		fmt.Println(circle) // there is nothing to release
	}
	// Output:
	// heapobject_test.Circle(live, strong=1)
	// deinit Circle
	// deinit Shape
}
